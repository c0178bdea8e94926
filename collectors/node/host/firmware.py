"""Paths to the BMC, and verified boot."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Subject

BMC = questions(
    "bmc",
    "Interfaces to the BMC. With root, it is asked for its device ID and nothing else",
    """
    ask ipmi present dev/ipmi[0-9]* dev/ipmi/* dev/ipmidev/* sys/class/ipmi/*
    ask driver present sys/module/ipmi_si sys/module/ipmi_ssif
    ask acpi present sys/bus/acpi/devices/IPI0001:*
    ask tables present sys/firmware/dmi/entries/1-* sys/firmware/dmi/entries/38-* \\
        sys/firmware/dmi/entries/42-*
    [ ! -d sys/class ] || ask usb-nics present sys/bus/usb/drivers/rndis_host/*/net/* \\
        sys/bus/usb/drivers/cdc_ether/*/net/* sys/bus/usb/drivers/cdc_ncm/*/net/* \\
        sys/bus/usb/drivers/cdc_eem/*/net/* sys/bus/usb/drivers/cdc_subset/*/net/*
    ask usb-vendors grep -sh . sys/bus/usb/devices/*/idVendor
    [ -n "$SUDO" ] || [ "$(id -u)" = 0 ] || exit 0
    smbios() {
        tables=$($SUDO dmidecode -t 38,42) || return
        echo "$tables" | grep -E 'SMBIOS|DMI type|Type:|idVendor|Protocol ID'
    }
    ask smbios smbios
    if [ -n "$(present dev/ipmi[0-9]* dev/ipmi/* dev/ipmidev/*)" ]; then
        ask device-id $SUDO ipmitool -I open mc info
    fi
    """,
    endings={0: asked("ipmi driver acpi tables usb-vendors")},
)
BOOT = questions(
    "boot",
    "Secure Boot and the TPM",
    """
    ask firmware present sys/firmware sys/firmware/efi sys/class
    ask variable od -An -tu1 sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
    ! have mokutil || ask mokutil mokutil --sb-state
    ask tpm present sys/class/tpm/tpm*
    ask security present sys/kernel/security/lsm sys/kernel/security/tpm*/binary_bios_measurements
    """,
    endings={0: asked("firmware variable tpm security")},
)


@reads_in("host", optional=[BMC], facts=["host.bmc"])
def read_bmc(node: Subject, vantage: Vantage, output: Output) -> None:
    """A BMC that keeps the probe waiting must not cost the answers before it."""
    said = answers(output)
    if not said["usb-nics"].ok:
        detail = output.problem if output.failure else "/sys could not be read"
        node.gap("host.bmc", output.failure or Reason.FAILED, detail)
        return
    has_device, tables = bool(said["ipmi"].lines), _smbios_types(said)
    node.state("host.bmc.ipmi_device", has_device)
    node.state("host.bmc.usb_nics", [path.rpartition("/")[2] for path in said["usb-nics"].lines])
    if said["acpi"].lines or tables is not None:
        node.state("host.bmc.ipmi_declared", bool(said["acpi"].lines) or 38 in (tables or ()))
    if has_device:
        node.state("host.bmc.ipmi_answers", _answers(said["device-id"]))
    elif said["driver"].lines:
        node.state("host.bmc.ipmi_answers", False)  # the driver looked for a BMC and found none
    if tables is not None:
        node.state("host.bmc.redfish_interface", 42 in tables and _redfish_is_there(said))
    if not vantage.privileged:
        node.gap("host.bmc", Reason.DENIED, "the firmware tables and the BMC can be read only by root")
    elif output.failure:
        node.gap("host.bmc", output.failure, output.problem)
    elif tables is None or tables & {38, 42} or has_device or said["acpi"].lines:
        detail = "this takes dmidecode, ipmitool, and the IPMI driver where the firmware offers IPMI"
        node.gap("host.bmc", Reason.TOOL_MISSING, detail, "Install dmidecode and ipmitool, and load ipmi_si")


@reads_in("host", BOOT, facts=["host.boot"])
def read_boot(node: Subject, _: Vantage, output: Output) -> None:
    said = answers(output)
    node.state("host.boot.secure_boot", _secure_boot(said))
    if "sys/class" in said["firmware"].lines:
        node.state("host.boot.tpm", bool(said["tpm"].lines))
    if said["security"].lines:
        node.state("host.boot.event_log", "binary_bios_measurements" in said["security"].text)


def _smbios_types(said: dict[str, Answer]) -> set[int] | None:
    if said["smbios"].ok and re.search(r"SMBIOS [\d.]+ present", said["smbios"].text):
        return set(map(int, re.findall(r"DMI type (\d+)", said["smbios"].text)))
    # Every machine has an entry of type 1, so the kernel's listing is there if that one is.
    listed = set(map(int, re.findall(r"entries/(\d+)-", said["tables"].text)))
    return listed if 1 in listed else None


def _answers(device_id: Answer) -> bool | None:
    if re.search(r"^Device ID\s+:", device_id.text, re.MULTILINE):
        return True
    return False if "Get Device ID command failed" in device_id.text else None


def _redfish_is_there(said: dict[str, Answer]) -> bool | None:
    """Firmware often goes on declaring a USB interface that has been switched off."""
    records = [each for each in said["smbios"].text.split("Handle ") if "DMI type 42" in each]
    if not records:
        return None
    networks = [record for record in records if re.search(r"Network|Redfish|OEM", record)]
    vendors = [re.search(r"idVendor: 0x([0-9a-fA-F]{4})", record) for record in networks]
    if any(vendor and vendor[1].lower() in said["usb-vendors"].lines for vendor in vendors):
        # The BMC's virtual keyboard has the same vendor, so only a network interface settles it.
        return True if said["usb-nics"].lines else None
    return False if all(vendors) else None


def _secure_boot(said: dict[str, Answer]) -> bool | None:
    if "validation is disabled" in said["mokutil"].text:
        return False
    if state := said["mokutil"].find(r"^SecureBoot (enabled|disabled)"):
        return state == "enabled"
    if said["variable"].ok and len(octets := said["variable"].text.split()) == 5:
        return octets[-1] == "1"
    boots_from_bios = "sys/firmware" in said["firmware"].lines and "efi" not in said["firmware"].text
    return False if boots_from_bios or "doesn't support Secure Boot" in said["mokutil"].text else None
