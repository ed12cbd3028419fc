"""The running cup. Private: other programs use the command line and the HTTP API."""

import os

# These libraries report to their makers unless told otherwise, and read the switch once, as they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# So does OpenCV this one. Without it, Windows takes seconds to open a webcam and seconds more for each setting.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
