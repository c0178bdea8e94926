fault: pcie-narrow
title: A GPU has lost PCIe lanes
severity: degraded
parts: node.gpu.devices
# Clouds put their graphics and inference cards in slots of half their width. The PCIe generation is not
# judged, since it drops while a GPU is idle. A GH200 has one lane by design, even where a report does not show C2C.
when: |
  !('pcie_width' in part.unsupported) && part.pcie_width < 16 && (
    node.gpu.devices.exists(gpu,
      !('pcie_width' in gpu.unsupported) && gpu.pcie_width > part.pcie_width && gpu.model == part.model)
    || part.pcie_width < part.pcie_max_width && !('pcie_max_width' in part.unsupported)
      && !(has(part.c2c) ? part.c2c : has(part.model) && part.model.contains('GH200'))
      && (2 * part.pcie_width < part.pcie_max_width || node.gpu.vendor != 'nvidia'
        || (has(part.compute_capability) ? !(part.compute_capability in params.small_cards) : part.mig_capable)))
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} runs on {{ part.pcie_width }} of its {{ part.pcie_max_width
  }} PCIe lanes.
fix: Drain the node and power-cycle it. If the link stays narrow, reseat the GPU and its riser or cable.
source: https://docs.nvidia.com/deploy/nvidia-smi/
params:
  small_cards:
    value: [5.2, 6.1, 7.5, 8.6, 8.9, 12.0]
    description: Their compute capabilities. Where that is not known, they are told by having no MIG mode
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, model: H100, pcie_width: 8, pcie_max_width: 16, mig_capable: true, unsupported: []}]
tests:
  - {name: every lane, expect: healthy, set: {"node.gpu.devices[0].pcie_width": 16}}
  - {name: half its own maximum, expect: fault, parts: [GPU 3]}
  - {name: an AMD GPU, expect: fault, set: {node.gpu.vendor: amd}, drop: ["node.gpu.devices[0].mig_capable"]}
  - {name: a small card in a narrow slot, expect: healthy, set: {"node.gpu.devices[0].mig_capable": false}}
  - name: such a card on a quarter of its lanes
    expect: fault
    set: {"node.gpu.devices[0].mig_capable": false, "node.gpu.devices[0].pcie_width": 4}
  - name: such a card beside a wider one
    expect: fault
    set:
      node.gpu.devices:
        - {index: 0, model: L40S, pcie_width: 16, pcie_max_width: 16, mig_capable: false, unsupported: []}
        - {index: 1, model: L40S, pcie_width: 8, pcie_max_width: 16, mig_capable: false, unsupported: []}
    parts: [GPU 1]
  - name: a Grace superchip
    expect: healthy
    set: {"node.gpu.devices[0].pcie_width": 1, "node.gpu.devices[0].c2c": true}
  - {name: a GH200 in a report without C2C, expect: healthy, set: {"node.gpu.devices[0].pcie_width": 1, "node.gpu.devices[0].model": NVIDIA GH200 480GB}}
  - {name: a V100, expect: fault, set: {"node.gpu.devices[0].mig_capable": false, "node.gpu.devices[0].compute_capability": 7.0}}
  - {name: an inference card with MIG, expect: healthy, set: {"node.gpu.devices[0].compute_capability": 12.0}}
  - {name: a virtual GPU, expect: healthy, set: {node.gpu.devices: [{unsupported: [pcie_width]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].pcie_width"]}
