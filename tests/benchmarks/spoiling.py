"""Gives webcam rounds the faults that owners of webcams report: one each, at a strength of its own."""

import json
import shutil
import subprocess
from random import Random

CODING = ["-c:v", "libx264", "-threads", "1", "-preset", "ultrafast", "-crf", "24", "-pix_fmt", "yuv420p"]


def _filters(seconds, random):
    starts = random.uniform(3, seconds - 6), seconds - random.uniform(3.6, 4.6)  # the second is at the lift
    hunts = "+".join(f"between(t,{at:.1f},{at + random.uniform(0.6, 1.2):.1f})" for at in starts)
    depth, count, hertz = random.uniform(18, 28), random.uniform(2, 4), random.uniform(4, 11)
    bands = f"geq=lum=16:cb=128:cr=128:a='{depth:.0f}*(1+sin(2*PI*({count:.1f}*Y/H+{hertz:.1f}*T)))'"
    dim = "eq=contrast=0.45:brightness=-0.25,noise=alls=4:allf=t"
    return {
        "dim and slow": f"tmix=4,fps={random.choice([7, 8, 10])},{dim}",
        "hunting focus": f"boxblur=6:2:enable='{hunts}'",
        "mains bands": f"color=black:s=2x600:r=30,format=yuva420p,{bands},scale=800:600[b];[0][b]overlay=shortest=1",
    }


def spoilt(source, number):
    """The spoilt copy of a round, in a folder beside the clean ones."""
    folder = source.parent.with_name(f"{source.parent.name}-spoilt") / source.name
    if not (folder / "truth.json").exists():
        if not shutil.which("ffmpeg"):
            raise SystemExit("spoiling a round needs ffmpeg: sudo apt install ffmpeg")
        truth = json.loads((source / "truth.json").read_text())
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns("camera.*", "truth.json"), dirs_exist_ok=True)
        # Every third round is lifted by hand, so the faults turn more slowly than that.
        name, graph = list(_filters(truth["seconds"], Random(source.name)).items())[number // 3 % 3]
        reading = ["-nostdin", "-v", "error", "-y", "-i", source / "camera.mp4"]
        subprocess.run(["ffmpeg", *reading, "-filter_complex", graph, *CODING, folder / "camera.mp4"], check=True)
        (folder / "truth.json").write_text(json.dumps(truth | {"habit": name}))
    return folder
