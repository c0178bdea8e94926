fault: gpu-off-bus
title: A GPU has fallen off the bus
severity: fatal
parts: node.gpu.errors
when: part.off_bus && !part.reset_since
part: GPU {{ part.pci }}
detail: >-
  The kernel log says that it left the PCI bus{{ has(part.xid) ? ' (Xid ' + string(part.xid) + ')' : '' }}, and the
  driver has not been loaded since.
fix: >-
  Drain the node and power-cycle it. If it happens again, check the GPU's seating, power and cooling, or replace it.
refutes: [reliability.gpu-off-bus-detection]
source: https://docs.nvidia.com/deploy/xid-errors/
example:
  node.gpu: {vendor: nvidia, errors: [{pci: "0000:9b:00", off_bus: true, reset_since: false}]}
tests:
  - {name: a clean log, expect: healthy, set: {node.gpu.errors: []}}
  - {name: with no Xid line, expect: fault, parts: ["GPU 0000:9b:00"]}
  - {name: an AMD GPU, expect: fault, set: {node.gpu.vendor: amd}}
  - {name: the driver was loaded again, expect: healthy, set: {"node.gpu.errors[0].reset_since": true}}
  - {name: another error, expect: healthy, set: {"node.gpu.errors[0].off_bus": false}}
  - {name: the log is for root, expect: unchecked, drop: [node.gpu.errors]}
