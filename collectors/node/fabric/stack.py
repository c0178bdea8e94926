"""The software around the adapters: the RDMA stack, GPUDirect RDMA and the diagnostic tools."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.gpu.driver import DRIVER, kernel_view
from clusteraudit.collectors.node.section import Section, reads
from clusteraudit.facts.sheet import Subject

STACK = Section(
    "rdma-stack",
    "The RDMA driver's version and the kernel's support for GPUDirect RDMA",
    r"""
    grep -Hs . sys/module/mlx5_core/version sys/module/efa/version sys/module/bnxt_re/version \
        sys/module/ionic/version sys/kernel/mm/memory_peers/amdkfd/version
    [ -d sys/module/ib_core ] && echo ib_core
    release=$(cat proc/sys/kernel/osrelease 2>/dev/null || uname -r)
    echo "kernel $release"
    # Searching the symbols is slow, so it is done only where the version does not settle the matter.
    case $release in [1-4].*|5.?.*|5.1[01].*) search=yes;; esac
    if [ -n "$search" ] || [ -d sys/module/amdgpu ]; then
        grep -sowE 'ib_register_device|ib_umem_dmabuf_get|ib_register_peer_memory_client' proc/kallsyms
    fi
    exit 0
    """,
    endings={0: ["kernel"]},
)

TOOLS = Section(
    "fabric-tools",
    "Whether the fabric's diagnostic tools run; none sends traffic",
    r"""
    for command in ibv_devinfo ibstat 'ib_write_bw --version'; do
        have ${command%% *} || continue
        output=$($command 2>&1)
        status=$?
        # Some releases of perftest exit 1 after printing their version.
        case $command$output in ib_write_bw*Version:*) status=0;; esac
        echo "${command%% *} $status"
    done
    for file in sys/class/infiniband/*/ports/*/counters/port_rcv_errors \
        sys/class/infiniband/*/ports/*/hw_counters/rx_drops; do
        [ -e "$file" ] || continue
        read -r value <"$file" && { echo 'counters readable'; break; }
        echo 'counters unreadable'
    done 2>/dev/null
    exit 0
    """,
    seconds=15,
)

_FIRST_KERNEL_WITH_DMA_BUF = (5, 12)


@reads(STACK, facts=["fabric.gpudirect", "fabric.rdma_stack"], optional=[DRIVER])
def read_stack(node: Subject, stack: Output, driver: Output) -> None:
    lines, kernel = stack.text.splitlines(), kernel_view(driver)
    version = re.search(r"^sys/module/\w+/version:(\S+)", stack.text, re.MULTILINE)
    node.state("fabric.rdma_stack", version[1] if version else "inbox" if "ib_core" in lines else None)
    searched = "ib_register_device" in lines  # every RDMA stack has this one
    if kernel.has_driver("amd") and not kernel.has_driver("nvidia"):
        has_peer = "memory_peers/amdkfd" in stack.text or "ib_register_peer_memory_client" in lines
        node.state("fabric.gpudirect.peer_memory", has_peer or (False if searched else None))
    else:
        node.state("fabric.gpudirect.peer_memory", kernel.has_module("nvidia_peermem", "nv_peer_mem"))
    release = re.search(r"^kernel (\d+)\.(\d+)", stack.text, re.MULTILINE)
    is_recent = bool(release and (int(release[1]), int(release[2])) >= _FIRST_KERNEL_WITH_DMA_BUF)
    has_dma_buf = "ib_umem_dmabuf_get" in lines if searched else is_recent or None
    node.citing(stack.cite).state("fabric.gpudirect.kernel_dma_buf", has_dma_buf)


@reads(TOOLS, facts=["fabric.tools"])
def read_tools(node: Subject, tools: Output) -> None:
    statuses = dict(re.findall(r"^(ib\w+) (\d+)$", tools.text, re.MULTILINE))
    node.state("fabric.tools.installed", list(statuses))
    node.state("fabric.tools.failing", [tool for tool, status in statuses.items() if status != "0"])
    if "counters " in tools.text:
        node.state("fabric.tools.counters_readable", "counters readable" in tools.text)
