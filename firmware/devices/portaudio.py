"""What the microphone and the loudspeaker must agree on, since they share one PortAudio."""

import threading
from typing import Any

# Restarting PortAudio, which is how a microphone plugged in later is found, frees every open stream.
# The loudspeaker holds this while its stream is open, and the microphone while it restarts.
IN_USE = threading.Lock()
RESTART_WANTED = threading.Event()  # an idle loudspeaker lets go

# PortAudio lists one rate for a card, though it may record at one and play at another.
USUAL_RATES = (48000, 16000, 44100, 32000, 24000, 8000)


def is_card(device: dict[str, Any]) -> bool:
    """The hardware itself, and none of ALSA's virtual devices."""
    return "(hw" in device["name"]
