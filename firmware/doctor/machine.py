"""The doctor's checks of the board itself: disk, power, heat and Wi-Fi."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from kinito.firmware.devices.system import UnderVoltageLatch, read_line
from kinito.firmware.doctor.findings import Finding, failed, ok, skipped
from kinito.firmware.settings import WifiSettings

LEAST_FREE_MEGABYTES = 200
THROTTLES_AT_CELSIUS = 80
HOTSPOT_PROFILE = "kinito"  # as the installer names it
WIFI_FIRMWARE = Path("/etc/alternatives/cyfmac43455-sdio.bin")
_HAS_THAT_RADIO = re.compile(r"Pi [45] Model|Pi 3 Model . Plus|Compute Module [45]")


def check_disk(data: Path) -> Finding:
    folder = next(path for path in (data, *data.parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(4096))
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        return failed("unwritable", folder=folder, cause=error.strerror)
    megabytes = shutil.disk_usage(folder).free // 1_000_000
    if megabytes < LEAST_FREE_MEGABYTES:
        return failed("disk_full", megabytes=megabytes)
    return ok("disk", megabytes=megabytes, folder=data)


class Machine:
    """What the kernel says about this board, read from under `sys`."""

    def __init__(self, sys: Path = Path("/sys"), wifi_firmware: Path = WIFI_FIRMWARE) -> None:
        self._sys, self._wifi_firmware = sys, wifi_firmware
        self.under_voltage = UnderVoltageLatch(sys / "class/hwmon")
        self.model = read_line(sys / "firmware/devicetree/base/model")

    def celsius(self) -> float | None:
        thousandths = read_line(self._sys / "class/thermal/thermal_zone0/temp")
        return int(thousandths) / 1000 if self.model and thousandths.isdecimal() else None

    def check_power(self) -> Finding:
        alarm = self.under_voltage.alarm()
        if alarm is None:
            return skipped("no_supply_sensor")
        return failed("under_voltage") if alarm or self.under_voltage() else ok("power")

    def check_heat(self) -> Finding:
        celsius = self.celsius()
        if celsius is None:
            return skipped("not_a_pi")
        return failed("hot", celsius=celsius) if celsius >= THROTTLES_AT_CELSIUS else ok("heat", celsius=celsius)

    def check_wifi(self, wifi: WifiSettings) -> Finding:
        if not wifi.name:
            return skipped("no_hotspot")
        radios = [path for path in (self._sys / "class/rfkill").glob("*") if read_line(path / "type") == "wlan"]
        if not radios:
            return failed("no_radio")
        if all("1" in (read_line(radio / "soft"), read_line(radio / "hard")) for radio in radios):
            return failed("radio_blocked")
        if HOTSPOT_PROFILE not in _nmcli("--get-values", "NAME", "connection", "show", "--active"):
            return failed("hotspot_down")
        if _nmcli("--get-values", "802-11-wireless.ssid", "connection", "show", HOTSPOT_PROFILE) != [wifi.name]:
            return failed("hotspot_misnamed")
        if not _HAS_THAT_RADIO.search(self.model):
            return ok("small_wifi", name=wifi.name)
        if not self._wifi_firmware.resolve().name.endswith("-minimal.bin"):
            return failed("standard_firmware")
        return ok("wifi", name=wifi.name)


def _nmcli(*words: str) -> list[str]:
    try:
        done = subprocess.run(["nmcli", "--escape", "no", *words], capture_output=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return []
    return done.stdout.decode(errors="replace").splitlines()
