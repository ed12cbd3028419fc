"""What a maker can set, with the defaults. `config.py` reads these from a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class CameraSettings:
    source: str = "pi"  # "pi", "none", a webcam's number, a video or a folder of pictures
    view: str = "below"


@dataclass(frozen=True)
class VoiceSettings:
    microphone: str = "default"  # "default", "none", part of a device's name, or a recording
    model: str = "base"  # or a folder
    # More ways to say a claim: {"pitos": ("ojos de serpiente",)}
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


class Says(StrEnum):
    """How much the announcer says."""

    ALL = "all"
    VERDICTS = "verdicts"  # and its questions
    SILENT = "silent"


@dataclass(frozen=True)
class AnnouncerSettings:
    speaker: str = "default"  # "default", "none", or part of a device's name
    language: str = "es"
    says: Says = Says.ALL


@dataclass(frozen=True)
class Pins:
    """BCM numbers."""

    big_button: int = 17
    small_button: int = 27
    red: int = 22
    green: int = 23
    blue: int = 24
    lamp: int = 25
    buzzer: int = 13


@dataclass(frozen=True)
class TableSettings:
    seats: int = 4  # for a game begun with no phone
    rules: str = "sumas"  # for that game: a shipped rule set or a file
    quiet: bool = False


@dataclass(frozen=True)
class ServerSettings:
    host: str = "0.0.0.0"
    port: int = 8000
    url: str = ""  # the address that the QR carries; empty for this machine's own


@dataclass(frozen=True)
class WifiSettings:
    """Only printed on the card: the installer makes the hotspot."""

    name: str = ""
    password: str = ""


@dataclass(frozen=True)
class Settings:
    camera: CameraSettings = field(default_factory=CameraSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    pins: Pins = field(default_factory=Pins)
    table: TableSettings = field(default_factory=TableSettings)
    server: ServerSettings = field(default_factory=ServerSettings)
    wifi: WifiSettings = field(default_factory=WifiSettings)
    announcer: AnnouncerSettings = field(default_factory=AnnouncerSettings)
