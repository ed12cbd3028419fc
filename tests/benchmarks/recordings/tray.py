"""Two dice under a cup, moved by rigid-body physics. It keeps a shot for each frame, and the dice's clicks."""

import mujoco
import numpy as np

from benchmarks.recordings.shots import EXPOSURE, FACES, FPS, Shot

CUP_RADIUS, CUP_HEIGHT, STEP = 0.035, 0.08, 0.0005
GRAVITY = np.array([0, 0, -9.81])
LINEAR = np.array([0, 1, 2, 6, 7, 8])  # of the twelve velocities
AUDIBLE_JOLT = 0.06
STRIDE = 4  # steps between looks at the push, and for a click


def _model(size, rng):
    reach, half = CUP_RADIUS + 0.01, size / 2
    walls = "".join(
        f'<geom type="box" size=".01 .012 .06" euler="0 0 {degrees}" friction=".15" '
        f'pos="{reach * np.cos(np.radians(degrees))} {reach * np.sin(np.radians(degrees))} .04"/>'
        for degrees in range(0, 360, 20)
    )
    die = f'<body><freejoint/><geom type="box" size="{half} {half} {half}" density="1200" friction=".15"/></body>'
    return mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP}"/><default><geom solref=".003 {rng.uniform(0.2, 0.4)}"/></default>'
        f'<worldbody><geom type="plane" size="1 1 1" friction="{rng.uniform(0.3, 0.5)}"/>{walls}'
        f'<geom type="box" size=".06 .06 .01" pos="0 0 {CUP_HEIGHT + 0.01}"/>{die}{die}</worldbody></mujoco>'
    )


class Tray:
    def __init__(self, size, rng):
        self.size, self.rng = size, rng
        self.shots, self.clicks, self.cup_off = [], [], 0.0
        self._model = _model(size, rng)
        self._data = mujoco.MjData(self._model)
        self.release(0.02, 0.2)
        self.settle()
        self.shots.clear()
        self.clicks.clear()

    @property
    def now(self):
        return len(self.shots) / FPS

    def poses(self):
        return [(self._data.xmat[body].reshape(3, 3).copy(), self._data.xpos[body].copy()) for body in (1, 2)]

    def top(self):
        """The top faces, or None unless both dice lie flat on the pane."""
        faces = []
        for turn, centre in self.poses():
            axis = int(np.argmax(abs(turn[2])))
            if abs(turn[2, axis]) < 0.998 or centre[2] > self.size * 0.56:
                return None
            faces.append(FACES[axis, int(np.sign(turn[2, axis]))])
        return sorted(faces)

    def run(self, seconds, push=lambda gone: (0, 0, 0), cup=None):
        """`push` is the base's acceleration, and `cup` how far the cup is off, each by the share of the time gone."""
        count = max(1, round(seconds * FPS))
        steps, shutter_opens = round(1 / FPS / STEP), round((1 / FPS - EXPOSURE) / STEP) // STRIDE * STRIDE
        gravity, speeds = self._model.opt.gravity, self._data.qvel
        for frame in range(count):
            self.cup_off = cup(frame / count) if cup else self.cup_off
            first = self.poses()
            if np.any(push((frame + 0.5) / count)) or not self._resting():
                for step in range(0, steps, STRIDE):
                    gravity[:] = GRAVITY - push((frame + step / steps) / count)
                    before = speeds[LINEAR]
                    mujoco.mj_step(self._model, self._data, min(STRIDE, steps - step))
                    if (jolt := abs(speeds[LINEAR] - before).max()) > AUDIBLE_JOLT:
                        self.clicks.append((self.now + step * STEP, jolt))
                    if step == shutter_opens:
                        first = self.poses()
            self.shots.append(Shot([first, self.poses()], self.cup_off))

    def settle(self):
        for _ in range(3 * FPS):
            self.run(1 / FPS)
            if self._resting():
                break

    def release(self, height, speed):
        bearing = self.rng.uniform(0, 2 * np.pi)
        for die in (0, 1):
            side, quaternion = self.size * 0.9 * (1 - 2 * die), self.rng.normal(size=4)
            centre = [side * np.cos(bearing), side * np.sin(bearing), height * self.rng.uniform(0.9, 1.3)]
            self._data.qpos[7 * die : 7 * die + 7] = [*centre, *quaternion / np.linalg.norm(quaternion)]
            drift, spin = self.rng.normal(0, speed / 3, 2), self.rng.normal(0, 40 * speed, 3)
            self._data.qvel[6 * die : 6 * die + 6] = [*drift, -speed, *spin]
        mujoco.mj_forward(self._model, self._data)

    def turn(self, segments):
        """Turns both dice about the middle by whole segments of the wall, so that nothing overlaps."""
        half = np.radians(10 * segments)
        about = np.array([np.cos(half), 0, 0, np.sin(half)])
        for state in self._data.qpos.reshape(2, 7):
            mujoco.mju_rotVecQuat(state[:3], state[:3].copy(), about)
            mujoco.mju_mulQuat(state[3:], about, state[3:].copy())
        mujoco.mj_forward(self._model, self._data)

    def place(self, die, turn, centre):
        """Puts a die there, still. Even a cocked one then stays so until something moves."""
        self._data.qpos[7 * die : 7 * die + 3] = centre
        mujoco.mju_mat2Quat(self._data.qpos[7 * die + 3 : 7 * die + 7], turn.flatten())
        self._data.qvel[6 * die : 6 * die + 6] = 0
        mujoco.mj_forward(self._model, self._data)

    def stop(self):
        self._data.qvel[:] = 0

    def mark(self):
        return self.poses(), self.cup_off, len(self.shots), len(self.clicks)

    def rewind(self, mark):
        poses, self.cup_off, shots, clicks = mark
        del self.shots[shots:], self.clicks[clicks:]
        for die, pose in enumerate(poses):
            self.place(die, *pose)

    def _resting(self):
        """The solver's contacts tremble for ever, so dice that lie flat and hardly move are taken to be still."""
        speed, spin = abs(self._data.qvel).reshape(2, 2, 3).max(axis=(0, 2))
        return speed < 0.01 and spin < 1 and (self.top() is not None or spin < 0.05)
