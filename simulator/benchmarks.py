"""Fictional benchmark logs, in the tools' own formats."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from random import Random

FLAWS = {
    "slow_fabric": "Collectives reach 45% of the usual bandwidth, and one rail runs at half its rate",
    "trailing_fabric": "Collectives reach 70% of the usual bandwidth",
    "sockets": "NCCL finds no RDMA device and falls back to TCP",
    "no_gpudirect": "NCCL copies through host memory",
    "wrong_values": "One size gives wrong results",
    "aborted": "The run dies of a network error",
    "no_sharp": "The switches refuse SHARP",
    "high_latency": "Small messages take twice as long",
    "slow_storage": "The file system gives a third of its stated throughput, and loses 40% under load",
    "slow_imports": "Importing torch takes 9 s, and far longer from many nodes",
    "local_locks": "File locks hold only within a node",
    "all_gpus_visible": "A job sees every GPU of its node",
    "slow_prolog": "A job takes 75 s to start",
    "bad_memory": "One GPU fails DCGM's memory test",
}
STATED_MB_S = 20_000  # what the fictional file system is sold as

_MODELS = {"H100": "NVIDIA H100 80GB HBM3", "A100": "NVIDIA A100-SXM4-80GB"}
_BUSES = ("19", "3b", "4c", "5d", "9b", "bb", "cb", "db")
_RULE = "-" * 87


@dataclass(frozen=True)
class Bench:
    """A few eight-GPU nodes on 400 Gb/s rails (RoCE with AMD GPUs). By default every result is good."""

    hosts: Sequence[str] = ("gpu001", "gpu002", "gpu003", "gpu004")
    gpu: str = "B200"
    flaws: frozenset[str] = frozenset()
    seed: int = 0
    efa: bool = False  # NCCL reaches the rails through Libfabric
    day: date | None = None  # on which the trials ran; without it they print no time, as in release 0.1.0

    @property
    def is_amd(self) -> bool:
        return self.gpu.startswith("MI")

    def files(self) -> dict[str, tuple[str, str]]:
        """A whole set of logs: the `file` source's kind and the text, by file name."""
        collectives = ("all_reduce", "all_gather", "alltoall")
        logs = {f"{name}.log": ("nccl-tests", self.nccl(name)) for name in collectives}
        if not self.is_amd:
            logs["sharp.log"] = ("nccl-tests", self.nccl(sharp=True))
        return {**logs, "trials.log": ("trials", self.trials())}

    def nccl(self, collective: str = "all_reduce", *, sharp: bool = False, debug: bool = True) -> str:
        model = _MODELS.get(self.gpu, f"{'AMD Instinct' if self.is_amd else 'NVIDIA'} {self.gpu}")
        lines = [
            *([] if self.is_amd else ["# nccl-tests version 2.17.8 nccl-headers=22902 nccl-library=22902"]),
            f"# Collective test starting: {collective}_perf",
            "# nThread 1 nGpus 1 minBytes 65536 maxBytes 1073741824 step: 2(factor) warmup iters: 5 "
            "iters: 20 agg iters: 1 validation: 1 graph: 0",
            "#\n# Using devices",
            *(
                f"#  Rank {8 * index + gpu:2} Group  0 Pid {4100 + gpu:6} on {host:>10} device  {gpu} "
                f"[0000:{bus}:00] {model}"
                for index, host in enumerate(self.hosts)
                for gpu, bus in enumerate(_BUSES)
            ),
            *(self._debug_lines(sharp) if debug else ()),
            f"#\n#{'out-of-place':>74}{'in-place':>31}",
            "#       size         count      type   redop    root" + "     time   algbw   busbw  #wrong" * 2,
            "#        (B)    (elements)                          " + "     (us)  (GB/s)  (GB/s)        " * 2,
        ]
        rows = [self._row(collective, 2**power) for power in range(16, 31)]
        if "aborted" in self.flaws:
            failure = (
                "Test NCCL failure common.cu:1279 'remote process exited or there was a network error / '"
            )
            return "\n".join([*lines, *(text for text, _ in rows[:9]), f"{self.hosts[0]}: {failure}", ""])
        lines += [
            *(text for text, _ in rows),
            f"# Out of bounds values : {'1 FAILED' if 'wrong_values' in self.flaws else '0 OK'}",
            f"# Avg bus bandwidth    : {sum(busbw for _, busbw in rows) / len(rows):.6g}",
            f"#\n# Collective test concluded: {collective}_perf\n",
        ]
        return "\n".join(lines)

    def _row(self, collective: str, size: int) -> tuple[str, float]:
        nodes, ranks = len(self.hosts), 8 * len(self.hosts)
        factor = (ranks - 1) / ranks * (2 if collective == "all_reduce" else 1)
        latency_us, peak = {
            "all_reduce": (70 + 30 * nodes, 470 if nodes <= 2 else 390),
            "all_gather": (32 * nodes, 380),
            "alltoall": (44, 47 * nodes / max(nodes - 1, 0.15)),
        }[collective]
        peak *= 0.03 if "sockets" in self.flaws else 0.45 if "slow_fabric" in self.flaws else 1
        peak *= 0.7 if "trailing_fabric" in self.flaws else 1
        latency_us *= 2 if "high_latency" in self.flaws else 1
        is_reduced, random = collective == "all_reduce", Random(f"{self.seed} {collective} {size}")
        count = size // 4 // (1 if is_reduced else ranks)
        text = f"{size:12}  {count:12}  {'float':>8}  {'sum' if is_reduced else 'none':>6}  {-1:6}"
        wrong = "212" if "wrong_values" in self.flaws and size == 2**27 else "0"
        for checked in wrong, "N/A" if collective == "alltoall" else "0":
            time_us = (latency_us + size * factor / peak / 1e3) * random.uniform(0.985, 1.015)
            algbw = size / time_us / 1e3
            text += f"  {time_us:7.1f}  {algbw:6.2f}  {algbw * factor:6.2f}  {checked:>6}"
        return text, algbw * factor

    def _debug_lines(self, sharp: bool) -> Iterable[str]:
        for index, host in enumerate(self.hosts):
            for gpu in range(8):
                for message in self._messages(8 * index + gpu, sharp):
                    yield f"{host}:{4100 + gpu}:{4200 + gpu} [{gpu}] NCCL INFO {message}"

    def _messages(self, rank: int, sharp: bool) -> Iterable[str]:
        gpu, peer = rank % 8, (rank + 8) % (8 * len(self.hosts))
        if "sockets" in self.flaws:
            yield from ("NET/IB : No device found.", "Using network Socket")
            route = "Socket/0"
        elif self.efa:
            yield from ("NET/OFI Selected provider is efa (found 8 nics)", "Using network Libfabric")
            route = f"Libfabric/{gpu}" + ("" if "no_gpudirect" in self.flaws else "/GDRDMA")
        elif self.is_amd:
            devices = " ".join(f"[{rail}]mlx5_{rail}:1/RoCE" for rail in range(8))
            yield from (f"NET/IB : Using {devices} [RO]", "Using network IB")
            route = f"IB/{gpu}" + ("" if "no_gpudirect" in self.flaws else "/GDRDMA")
        else:
            devices = " ".join(f"[{rail}]mlx5_{rail}:1/IB{'/SHARP' * sharp}" for rail in range(8))
            yield from (f"NET/IB : Using {devices} [RO]", "Using network IBext_v10")
            route = f"IBext_v10/{gpu}" + ("" if "no_gpudirect" in self.flaws else "/GDRDMA")
        if not self.is_amd:
            yield f"NVLS multicast support is {'not ' * (self.gpu == 'A100')}available on dev {gpu}"
        yield f"Channel {gpu:02}/0 : {rank}[{gpu}] -> {peer}[{gpu}] [send] via NET/{route}"
        if sharp:
            yield "NCCL_COLLNET_ENABLE set by environment to 1."
            if self.flaws.isdisjoint({"no_sharp", "sockets"}):
                yield f"CollNet {gpu:02}/0 : {rank} [receive] via COLLNET/SHARP/{gpu}/GDRDMA"

    def perftest(self, rail: int = 0, *, latency: bool = False) -> str:
        random = Random(f"{self.seed} rail {rail}")
        if latency:
            us = random.uniform(1.9, 2.3) * (3 if "high_latency" in self.flaws else 1)
            table = [
                " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    "
                "t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec]",
                " 2       1000"
                + "".join(f"{us * part:15.2f}" for part in (0.95, 2.1, 1, 1.01, 0.02, 1.1, 2.1)),
            ]
        else:
            gbps = random.uniform(388, 393) * (0.5 if "slow_fabric" in self.flaws and rail == 3 else 1)
            table = [
                " #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]",
                f" 1048576    140000{0:15.2f}{gbps:21.2f}{gbps / 8388.608:21.6f}",
            ]
        lines = [
            f"                    RDMA_Write {'Latency' if latency else 'BW'} Test",
            f" Dual-port       : OFF\t\tDevice         : mlx5_{rail}",
            f" Link type       : {'Ethernet' if self.is_amd else 'IB'}",
            _RULE,
            f" local address: LID 0x{0x110 + rail:x} QPN 0x0051 PSN 0x5a1c07",
            f" remote address: LID 0x{0x120 + rail:x} QPN 0x0049 PSN 0x90e2d4",
        ]
        return "\n".join([_RULE, *lines, _RULE, *table, _RULE, ""])

    def fio(self, stages: Sequence[int] = range(5), clients: int = 1) -> str:
        """One client's part of a write, a read and three rounds of mixed load."""
        is_slow = "slow_storage" in self.flaws
        kib_s = STATED_MB_S * 1e6 / 1024 / clients * (0.15 if is_slow else 0.94)
        loads = [("write", 0, 0.7), ("read", 1, 0)] + [
            ("rw", 0.4 * share, 0.4 * share) for share in ((1, 0.8, 0.6) if is_slow else (1, 0.99, 0.98))
        ]
        jobs = []
        for stage in stages:
            pattern, *shares = loads[stage]
            options = {"rw": pattern, "bs": "1M", "direct": "1", "numjobs": "16"}
            job = {"jobname": pattern, "groupid": stage, "error": 0, "job options": options}
            for side, share in zip(("read", "write"), shares, strict=True):
                runtime = (300_000 if pattern == "rw" else 30_000) if share else 0
                job[side] = {"bw": round(kib_s * share), "iops": kib_s * share / 1024, "runtime": runtime}
            jobs.append(job)
        document = {"fio version": "fio-3.36", "global options": {"directory": "/data"}, "jobs": jobs}
        return json.dumps(document, indent=2) + "\n"

    def dcgmi(self) -> str:
        def row(name: str, value: str) -> str:
            return f"| {name:25} | {value:46} |"

        border = f"+{'-' * 27}+{'-' * 48}+"
        lines = [border, row("Diagnostic", "Result"), row("DCGM Version", "4.4.1")]
        for name in "software", "memory", "pcie":
            failing = 5 if name == "memory" and "bad_memory" in self.flaws else None
            lines.append(row(name, "Fail" if failing else "Pass"))
            lines += [row("", f"GPU{gpu}: {'Fail' if gpu == failing else 'Pass'}") for gpu in range(8)]
        return "\n".join(["Successfully ran diagnostic for group.", *lines, border, ""])

    def trials(self) -> str:
        """What the trial scripts print."""
        first, second, count = self.hosts[0], self.hosts[-1], len(self.hosts)
        alone, together = (9.2, 31.5) if "slow_imports" in self.flaws else (1.6, 2.1)
        package = "fstype=lustre directory=/data/venv/lib/python3.12/site-packages/torch"
        granted = 100 if "local_locks" in self.flaws else 0
        gpus = "named= listed=8" if "all_gpus_visible" in self.flaws else "named=0 listed=1"
        lines = [
            f"@trial job-start node=login1 seconds={75.4 if 'slow_prolog' in self.flaws else 1.3}",
            f"@trial gpus node={first} scheduler=slurm requested=1 {gpus}",
            f"@trial import node={first} nodes=1 seconds={alone} {package}",
            *(f"@trial import node={host} nodes={count} seconds={together} {package}" for host in self.hosts),
            f"@trial locks node={first} run=1 role=holder directory=/data",
            f"@trial locks node={second} run=1 role=rival tries=100 flock={granted} fcntl={granted} "
            "directory=/data",
            *([] if self.is_amd else [f"@trial dcgmi node={first}\n{self.dcgmi()}"]),
        ]
        lines += [
            f"@trial rdma node={second} device=mlx5_{rail} rate=400 gpus=8\n"
            + self.perftest(rail, latency=latency)
            for rail in range(8)
            for latency in (False, True)
        ]
        lines += [
            f"@trial fio node={host} run=1 stage={stage} nodes={count} directory=/data\n"
            + self.fio([stage], count)
            for stage in range(5)
            for host in self.hosts
        ]
        if self.day:
            at = datetime.combine(self.day, time(9), UTC).timestamp()
            lines = [re.sub(r"\A.*", rf"\g<0> at={at:.0f}", line) for line in lines]
        return "\n".join(lines)
