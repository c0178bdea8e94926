entity: Parsnip Hosting Ltd
cluster:
  nodes: 4
  like:
    gpu: B200
    seed: 4
    flaws: [no_active_checks, perf_restricted, no_nccl_profiler, static_mounts]
  slurm_flaws: [no_preemption]
benchmarks: [slow_imports, no_sharp]
documents: {soc2: soc2-type2, sla: sla-weak}
clauses:
  order: b200-by-node
  terms: long
  on-demand: reserved-only
  timeline: together
  billing: from-handover
  growth: null
  spares: no-spares
  ownership: queue
  gpus: b200
  roadmap: null
  scale: medium
  collectives: null
  backups: your-own
  storage-tiers: null
  burn-in: brief
  scheduled-tests: null
  analytics: null
  notices: null
  patching: by-hand
  development: null
  regimes: null
  partners: independent
  community: null
  tuning: null
answers:
  by: Operations
  given:
    security.ib-management-keys: ["No", ""]
    monitoring.active-health-checks: ["No", ""]
    monitoring.failure-prediction: ["No", ""]
    reliability.automatic-drain: ["Yes", ""]
    reliability.node-replacement-time: ["No", A technician swaps the node after you open a ticket]
    availability.capacity-on-hand: ["Yes", ""]
