"""Webcams under `cv2.VideoCapture`, and their nodes in a stand-in for /dev."""

import os
import threading

import cv2
import numpy as np

from kinito.firmware.devices import webcam

PATIENCE = 30


class Webcams:
    """A webcam is working; busy or denied, and will not open; mute, and opens but fails to read; or hung once open."""

    def __init__(self, monkeypatch, nodes):
        self.states, self.films, self.tried, self._devices, self._nodes = {}, {}, [], [], nodes
        self.packers, self.waking_reads = {}, 0  # how each that can makes a JPEG; how many first reads fail
        self.unplugged = threading.Event()
        access = os.access
        monkeypatch.setattr(webcam, "NODES", nodes)
        monkeypatch.setattr(cv2, "VideoCapture", self._open)
        # File modes would not stop root.
        monkeypatch.setattr(
            os, "access", lambda path, *more, **named: self._allows(path) and access(path, *more, **named)
        )

    def plug(self, number, state="working", film=None):
        """`film` gives each next picture. By default that is a flat grey of the webcam's own number."""
        self.films[number] = film or (lambda: np.full((48, 64, 3), number, np.uint8))
        self._node(number).touch()
        self.states[number] = state

    def unplug(self, number):
        self.states.pop(number, None)
        self._node(number).unlink(missing_ok=True)
        self.unplugged.set()

    def all_released(self):
        return all(device.released.wait(PATIENCE) for device in self._devices)

    def _node(self, number):
        return self._nodes / f"video{number}"

    def _allows(self, path):
        return not any(path == self._node(number) and state == "denied" for number, state in self.states.items())

    def _open(self, number):
        self.tried.append(number)
        self._devices.append(device := _Device(self, number))
        return device


class _Device:
    """Holds a descriptor until it is released, as the real one does."""

    def __init__(self, webcams, number):
        self._webcams, self._number = webcams, number
        self._descriptor = os.open(os.devnull, os.O_RDONLY)
        self.released, self._settings, self._reads = threading.Event(), {}, 0

    def isOpened(self):
        return self._webcams.states.get(self._number) in ("working", "mute", "hung")

    def set(self, setting, value):
        self._settings[setting] = value

    def get(self, setting):
        return self._settings.get(setting, 0) if self._number in self._webcams.packers else 0

    def read(self):
        webcams = self._webcams
        self._hang()
        self._reads += 1
        if webcams.states.get(self._number) != "working" or self._reads <= webcams.waking_reads:
            return False, None
        self.released.wait(0.03)  # a frame's time
        picture = webcams.films[self._number]()
        if pack := webcams.packers.get(self._number):
            picture = np.frombuffer(pack(picture), np.uint8)[None]
            if self._settings.get(cv2.CAP_PROP_CONVERT_RGB, 1):
                picture = cv2.imdecode(picture, cv2.IMREAD_COLOR)
        return True, picture

    def release(self):
        self._hang()
        os.close(self._descriptor)
        self.released.set()

    def _hang(self):
        if self._webcams.states.get(self._number) == "hung":
            self._webcams.unplugged.wait(PATIENCE)
