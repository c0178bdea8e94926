fault: gpus-not-answering
title: GPUs do not answer
severity: fatal
when: |
  (node.gpu.working == 0 || node.gpu.working < node.gpu.count) && !(has(node.gpu.lost) && size(node.gpu.lost) > 0)
part: GPU driver
detail: >-
  {{ node.gpu.working }} of the node's GPUs answer the vendor's tool{{ has(node.gpu.driver) &&
  has(node.gpu.driver.loaded) && !node.gpu.driver.loaded ? ', and no driver is loaded' : '' }}.
fix: >-
  Load a driver whose kernel module and libraries match, or reboot after an upgrade. The kernel log says why a GPU
  failed to start.
refutes: [reliability.gpu-off-bus-detection]
source: https://docs.nvidia.com/deploy/nvidia-smi/
example: {node.gpu: {count: 8, working: 8}}
tests:
  - {name: all answer, expect: healthy}
  - {name: the driver is broken, expect: fault, set: {node.gpu.working: 0}, drop: [node.gpu.count], parts: [GPU driver]}
  - {name: one is silent, expect: fault, set: {node.gpu.working: 7, node.gpu.lost: []}}
  - {name: a lost GPU is another kind, expect: healthy, set: {node.gpu.working: 7, node.gpu.lost: ["0000:9b:00.0"]}}
  - {name: a job hides the GPUs, expect: unchecked, drop: [node.gpu.working]}
