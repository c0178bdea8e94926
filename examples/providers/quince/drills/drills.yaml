# The set-up, downloads, a burn-in, and a fault that the provider staged.
onboardings:
  - log: trial.log
    seconds: {start: following the guide, end: first GPU job finished}
    worked: true
    attempts: 1
    engineer_needed: false
    repairs_needed: false
    access_guide: true
cluster_builds:
  - log: trial.log
    seconds: {start: ordered a Slurm cluster, end: first GPU job finished}
    nodes: 4
    by_hand: false
package_installs:
  - {log: trial.log, installer: uv, seconds: {value: 9.6, line: "torch: 9.6 s"}}
image_pulls:
  - {log: trial.log, gigabytes: 22, seconds: {value: 61, line: "pulled: 61 s"}}
model_downloads:
  - {log: trial.log, gigabytes: 15, seconds: {value: 24, line: "downloaded: 24 s"}}
burn_ins:
  - log: trial.log
    seconds: {start: combined stress test started, end: combined stress test ended}
    loads: [tensor-cores, memory, fabric]
    hardware_xids: {value: 0, line: 0 Xids}
    link_flaps: {value: 0, line: 0 link flaps}
    thermal_throttles: {value: 0, line: 0 thermal throttles}
gpu_faults:
  - log: trial.log
    seconds: {start: GPU has fallen off the bus, end: gpu002 state set to DRAINED}
    drained: true
    reason_given: {value: true, line: gpu002 reason set to}
    by_hand: false
    healthy_nodes_drained: false
node_replacements:
  - log: trial.log
    seconds: {start: GPU has fallen off the bus, end: gpu002 state set to IDLE}
    by_hand: false
admissions:
  - log: trial.log
    seconds: {start: slurmd version 24.11.5 started, end: gpu002 state set to IDLE}
