# Shaped like the Platinum review of ClusterMAX 2.0. That review finds every criterion met, so the stock clauses
# stand, apart from its complaints.
entity: Quince Systems Ltd
cluster:
  nodes: 4
  like:
    gpu: B200
    seed: 7
    flaws: [perf_restricted, admin_only_profiling]
benchmarks: []
logs: [all_reduce.log, alltoall.log, sharp.log, trials.log]
documents: {soc2: soc2-type2, iso27001: iso27001, pentest: pentest, sla: sla-strong}
clauses:
  terms: long
  on-demand: reserved-only
  storage: dear
  kubernetes: fixed-size
  management-network: jump-host
  roadmap: null
  regimes: null
  tuning: null
answers:
  by: Support engineering
  given:
    lifecycle.technical-expertise: ["Yes", Tickets go straight to an engineer]
    security.ib-sharp-am-key: ["Yes", ""]
