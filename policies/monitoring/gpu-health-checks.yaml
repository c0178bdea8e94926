id: monitoring.gpu-health-checks
title: GPUs have a health check
requirement: Something checks every node's GPUs for faults, at whatever interval.
category: monitoring
importance: major
ours: true
best_evidence: observed
scope: node
# A node that runs no agent and no GPU exporter fails whatever rules exist elsewhere, since nothing feeds them.
check: |
  (!has(node.health) || !has(node.health.agents) || size(node.health.agents) > 0
    || (has(node.metrics) && node.metrics.reports_gpus))
  && (node.health.detectors.exists(d, d.covers.exists(fault, fault in params.faults))
    || health.detectors.exists(d, d.covers.exists(fault, fault in params.faults)
      && (!has(d.series) || d.series.all(s, s in node.metrics.series))))
may_be_empty: ["health.detectors[].series"]
only_refutes: [node.health, node.health.agents, "health.detectors[].series"]
params:
  faults:
    value: [gpu_lost, xid, gpu_ecc, row_remap, gpu_temperature, throttling, nvlink]
    description: A check of any of these is a check of the GPUs
message:
  expected: a check for any of {{ params.faults }}
  seen: >-
    agents: {{ node.health.agents }}; {{ params.faults.filter(f, node.health.detectors.exists(d, f in d.covers)) }}
    covered on the node, and {{ params.faults.filter(f, health.detectors.exists(d, f in d.covers)) }} across the cluster
question: Does an automatic check look for GPU faults on every node?
remediation: Run a health agent (NHC, gpud, NVSentinel or your own) that checks the GPUs of every node.
source: Ours, for a gate. It is the least of monitoring.passive-health-checks.
example:
  node.health: {agents: [/usr/sbin/nhc], detectors: [{covers: [mounts]}]}
  health.detectors: []
tests:
  - {name: mounts only, expect: fail}
  - {name: an hourly check, expect: pass, set: {node.health.detectors: [{covers: [xid], interval_s: 3600}]}, drop: [health]}
  - {name: an alert rule, expect: pass, set: {health.detectors: [{covers: [xid], series: [xid]}], node.metrics.series: [xid]}}
  - {name: nothing feeds the rule, expect: fail, set: {health.detectors: [{covers: [xid], series: [xid]}], node.metrics.series: []}}
  - {name: no agent runs, expect: fail, set: {node.health: {agents: [], detectors: []}}, drop: [health]}
  - {name: alert rules were not read, expect: unknown, drop: [health]}
