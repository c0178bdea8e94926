"""Counts a node's GPUs by setting the vendor's tool beside the PCI bus and the kernel driver."""

from contextlib import suppress

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.gpu.amd_smi import parse_amd_smi
from clusteraudit.collectors.node.gpu.driver import DRIVER, KernelView, kernel_view
from clusteraudit.collectors.node.gpu.nvidia_smi import parse_nvidia_smi
from clusteraudit.collectors.node.gpu.pci import PCI, Bus, bus_of
from clusteraudit.collectors.node.gpu.report import (
    GpuReport,
    state_devices,
    state_driver_version,
    state_identity,
)
from clusteraudit.collectors.node.gpu.values import commonest
from clusteraudit.collectors.node.host.vantage import (
    OUTSIDE_A_JOB,
    VANTAGE,
    may_hide_gpus,
    may_hide_host,
)
from clusteraudit.collectors.node.section import UNLESS_NOT_INSTALLED, Section, reads
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.gpu_models import AMD, NVIDIA, family_of_pci_device, gpu_family
from clusteraudit.facts.sheet import Subject

NOT_INSTALLED = 127

NVIDIA_SMI = Section(
    "nvidia-smi",
    "NVIDIA GPUs: the parts of the XML report that are read",
    r"""
    have nvidia-smi || exit 127
    nvidia-smi -q -x 2>&1 | awk '
        BEGIN {
            split("fb_memory_usage volatile aggregate fabric gpu_power_readings power_readings max_clocks " \
                "single_bit double_bit mig_device", names); for (n in names) group[names[n]]
            split("driver_version kmd_version cuda_version attached_gpus product_name persistence_mode " \
                "current_mig current_ecc gpu_util max_link_gen current_link_gen max_link_width " \
                "current_link_width replay_counter remapped_row_unc remapped_row_pending " \
                "remapped_row_failure gpu_temp memory_temp gpu_recovery_action reset_required c2c_mode " \
                "drain_and_reset_recommended pending_retirement pending_blacklist channel_repair_pending " \
                "tpc_repair_pending unrepairable_memory remapped_rows", names)
            for (n in names) leaf[names[n]]
            inside = "^(fb.*/(total|used)|vol.*/.ram_unc.*|agg.*/(dram_unc|sram_thr).*|double_bit/total|" \
                "max_clocks/sm.*|fabric/(stat.*|cl.*|summary|bandwidth|route_unhealthy)|" \
                ".*/((instant_)?power_draw|(current_|default_)?power_limit))$"
        }
        { sub(/^[ \t]+/, "") }
        /<gpu / { found = 1; print; next }
        !/^</ { if (/[a-z] [a-z]/) print; next }
        { tag = $0; sub(/^<\/?/, "", tag); sub(/[ >].*/, "", tag) }
        tag in group { depth += /^<\// ? -1 : /<\/|\/>/ ? 0 : 1; if (!/^<\//) open[depth] = tag }
        tag in group || tag == "gpu" { print; next }
        depth ? (open[depth] "/" tag) ~ inside : tag in leaf || tag ~ /reason_(.w_.*slowdown|sw_power_cap)$/ {
            sub(/<\/.*/, ""); if ($0 ~ />./) print
        }
        END { exit !found }' ||
        nvidia-smi --query-gpu=index,name,pci.bus_id,driver_version --format=csv || nvidia-smi -L
    exit 0
    """,
    seconds=45,
    max_bytes=65_536,
    endings=UNLESS_NOT_INSTALLED,
)

AMD_SMI = Section(
    "amd-smi",
    "AMD GPUs, one line of JSON for each query",
    r"""
    json() {
        "$@" --json 2>/dev/null | awk '
            { sub(/^[ \t]+/, "") }
            depth { depth += /[[{]$/ - /^[]}]/; if (!depth && /,$/) printf ","; next }
            /^"(clock|ecc_blocks|link_metrics|fan|energy|.*voltage.*|.*_(board|busy.*))": [[{]$/ ||
                /^"(xcp_[0-9]+|(vcn|jpeg|.*violation)_activity|.*(_clk_|low_util).*)": [[{]$/ {
                depth = 1; sub(/.$/, 0)
            }
            { printf "%s", $0 }
            END { print "" }' | sed -E '
            s/, ?"(weight|num_hops|bandwidth|coherent|atomics|dma|bi_dir)": ?("[^"]*"|[0-9]+)//g' | grep '{'
    }
    have amd-smi || have rocm-smi || PATH=$PATH:$ROOT/opt/rocm/bin
    have amd-smi || have rocm-smi || exit 127
    if have amd-smi && json amd-smi static --asic --bus --driver --vram; then
        # An option that the platform lacks fails the whole call, so none is given at first.
        json amd-smi metric || json amd-smi metric --usage --mem-usage --temperature --ecc
        json amd-smi topology
        json amd-smi xgmi --link-status
        grep -Hs . sys/bus/pci/drivers/amdgpu/*/hwmon/*/power1_cap \
            sys/bus/pci/drivers/amdgpu/*/hwmon/*/power1_cap_default
    elif have rocm-smi; then
        json rocm-smi --showid --showproductname --showdriverversion --showbus --showmeminfo vram \
            --showtemp --showuse
    fi
    exit 0
    """,
    seconds=60,
    max_bytes=1_048_576,  # partitioned GPUs are listed 64 times
    endings=UNLESS_NOT_INSTALLED,
)


class Inventory:
    """The probe's three views of the GPUs."""

    def __init__(self, pci: Output, driver: Output, nvidia: Output, amd: Output) -> None:
        self.bus: Bus | None = bus_of(pci)
        self.kernel: KernelView = kernel_view(driver)
        self.on_bus = self.bus.gpus if self.bus else []
        self.tools = {"nvidia": nvidia, "amd": amd}
        self.reports = {"nvidia": _nvidia_report(nvidia), "amd": _amd_report(amd)}
        self.vendor = self._vendor()
        self.report = self.reports.get(self.vendor or "")
        shown = self.report.count if self.report else 0
        self.count = max(len(self.on_bus), len(self.kernel.models), shown)

    def _vendor(self) -> str | None:
        if maker := commonest(gpu.vendor for gpu in self.on_bus):
            return "nvidia" if maker == NVIDIA else "amd"
        for vendor, report in self.reports.items():
            if report and (report.gpus or report.lost_gpus):
                return vendor
        return "nvidia" if self.kernel.models or "nvidia" in self.kernel.versions else None

    @property
    def model(self) -> str | None:
        return (self.report.model if self.report else None) or self.kernel.model

    @property
    def family(self) -> str | None:
        by_id = commonest(family_of_pci_device(gpu.vendor or AMD, gpu.device or 0) for gpu in self.on_bus)
        return gpu_family(self.model or "") or by_id or (self.report.family if self.report else None)

    @property
    def has_no_gpu(self) -> bool:
        if self.vendor or not self.bus or self.kernel.has_driver("nvidia"):
            return False
        if self.bus.is_empty:
            no_tool = all(tool.status == NOT_INSTALLED for tool in self.tools.values())
            return no_tool and not self.kernel.has_driver("amd")
        # Login nodes often have the tool too, and there it finds no driver.
        report = self.reports["nvidia"]
        return not any(tool.failure for tool in self.tools.values()) and (not report or report.driver_failed)


def _nvidia_report(output: Output) -> GpuReport | None:
    if not output.failure and output.status != NOT_INSTALLED:
        with suppress(InputError):
            return parse_nvidia_smi(output.text)
    return None


def _amd_report(output: Output) -> GpuReport | None:
    if not output.failure and output.text.strip():
        with suppress(InputError):
            return parse_amd_smi(*output.text.splitlines())
    return None


@reads(facts=["gpu"], optional=[PCI, DRIVER, NVIDIA_SMI, AMD_SMI, VANTAGE])
def read_gpus(node: Subject, pci: Output, driver: Output, nvidia: Output, amd: Output, where: Output) -> None:
    inventory = Inventory(pci, driver, nvidia, amd)
    if inventory.has_no_gpu:
        none = {"count": 0, "vendor": "none", "rack_scale": False}
        node.citing(pci.cite, driver.cite).state("gpu", none)
        return
    if not inventory.vendor:
        report = inventory.reports["nvidia"]
        failure = pci.failure or nvidia.failure or amd.failure
        detail = (report and report.problem) or "neither the PCI bus nor a vendor's tool shows the GPUs"
        node.gap("gpu", failure or Reason.AMBIGUOUS, detail, OUTSIDE_A_JOB if may_hide_gpus(where) else None)
        return
    tool = inventory.tools[inventory.vendor]
    node = node.citing(*(output.cite for output in (tool, pci, driver) if output.lines))
    node.state("gpu.count", inventory.count or None)
    state_identity(node, inventory.vendor, inventory.model, inventory.family)
    _state_driver(node, inventory, inventory.vendor, driver, tool)
    if inventory.report:
        state_devices(node.citing(tool.cite), inventory.report, inventory.count)
    _state_working(node, inventory, tool, where)


def _state_driver(node: Subject, inventory: Inventory, vendor: str, driver: Output, tool: Output) -> None:
    kernel, report = inventory.kernel, inventory.report
    node.state("gpu.driver.loaded", bool(report and report.gpus) or kernel.has_driver(vendor))
    if vendor in kernel.versions:
        state_driver_version(node.citing(driver.cite), vendor, kernel.versions[vendor])
    elif report:
        state_driver_version(node.citing(tool.cite), vendor, report.driver_version)
    node = node.citing(driver.cite)
    if vendor == "nvidia":
        node.state("gpu.driver.open_kernel_module", kernel.open_kernel_module)
    elif kernel.amd_release:
        node.state("gpu.driver.release", kernel.amd_release)
    else:
        node.gap("gpu.driver.release", Reason.AMBIGUOUS, "no amdgpu-dkms package matches the loaded module")


def _state_working(node: Subject, inventory: Inventory, tool: Output, where: Output) -> None:
    report, count = inventory.report, inventory.count
    lost = set(report.lost_gpus if report else ())
    answering = report.answering if report else 0
    if report and report.gpus and (answering + len(lost) >= count or not may_hide_gpus(where)):
        if all(gpu.pci for gpu in report.gpus) and answering + len(lost) < count:
            shown = {(gpu.pci or "")[:-2] for gpu in report.gpus}
            lost |= {gpu.address for gpu in inventory.on_bus if gpu.address[:-2] not in shown}
        node.state("gpu.working", answering)
        node.state("gpu.lost", sorted(lost))
        return
    if lost:
        node.state("gpu.lost", sorted(lost))
    if _driver_is_broken(inventory, where):
        node.state("gpu.working", 0)
    reason, detail, need = _why_unseen(inventory, tool, where)
    for path in ("working", "lost", "devices", "interconnect.fabric_state", "interconnect.cliques"):
        node.gap(f"gpu.{path}", reason, detail, need)


def _driver_is_broken(inventory: Inventory, where: Output) -> bool:
    report = inventory.report
    if report and (report.gpus or report.lost_gpus):
        return False
    if inventory.kernel.has_driver(inventory.vendor or "") is False and not may_hide_host(where):
        return True
    if not report or not report.problem:
        return False
    # A device cgroup gives several complaints, but never this one.
    return not may_hide_gpus(where) or ("version mismatch" in report.problem and not may_hide_host(where))


def _why_unseen(inventory: Inventory, tool: Output, where: Output) -> tuple[Reason, str, str | None]:
    report = inventory.report
    if tool.failure:
        return tool.failure, tool.problem, None
    if may_hide_gpus(where):
        seen = report.answering if report else 0
        return Reason.DENIED, f"the probe's job step or container sees {seen} of the GPUs", OUTSIDE_A_JOB
    if tool.status == NOT_INSTALLED:
        return Reason.TOOL_MISSING, f"{tool.name} is not on the PATH", None
    return Reason.FAILED, (report and report.problem) or f"{tool.name} listed no GPU", None
