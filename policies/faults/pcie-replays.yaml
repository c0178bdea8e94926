fault: pcie-replays
title: A GPU's PCIe link resends many packets
severity: watch
parts: node.gpu.devices
when: |
  !('pcie_replays' in part.unsupported) && part.pcie_replays >= params.least
  && 2 * size(node.gpu.devices.filter(gpu, params.times * gpu.pcie_replays <= part.pcie_replays))
    >= size(node.gpu.devices) - 1
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} has resent {{ part.pcie_replays }} PCIe packets, far more
  than the node's other GPUs.
count: part.pcie_replays
fix: If the count keeps growing, reseat the GPU and its riser or cable.
source: https://docs.nvidia.com/deploy/nvidia-smi/
params:
  least: {value: 100, description: Fewer replays than this are ignored}
  times: {value: 10, description: How many times the count of half the others it must have}
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 0, pcie_replays: 10, unsupported: []}, {index: 1, pcie_replays: 100, unsupported: []}]
tests:
  - {name: far above its neighbour, expect: fault, parts: [GPU 1]}
  - {name: few, expect: healthy, set: {"node.gpu.devices[0].pcie_replays": 0, "node.gpu.devices[1].pcie_replays": 99}}
  - {name: not far above, expect: healthy, set: {"node.gpu.devices[0].pcie_replays": 11}}
  - {name: not read, expect: unchecked, drop: [node.gpu.devices]}
