# Our estimate: SemiAnalysis publishes no weights or cut-offs. Each gate asks for the least that its reason needs.
edition: "2.0"
min_coverage: 0.2
samples_count: true
underperform_needs_proof: true
importance_weights: {critical: 5, major: 3, minor: 1}
category_weights:
  security: 12
  lifecycle: 12
  orchestration: 18
  storage: 8
  networking: 15
  reliability: 14
  monitoring: 11
  pricing: 4
  partnerships: 2
  availability: 4
major_categories: [security, lifecycle, orchestration, storage, networking, reliability, monitoring]
levels:
  - tier: bronze
    min_score: 0
    gates:
      - name: Tenant isolation
        criteria:
          - security.no-container-only-isolation
          - security.private-network
          - security.fabric-partitioned
          - security.roce-tenant-isolation
        why: The 1.0 article gives missing VLANs and partition keys as a reason for its bottom tier, and calls containers alone unsafe.
      - name: Hardware that mostly works
        criteria: [reliability.fleet-usable]
        why: A cluster that is broken throughout earns no medal, however it is run.
      - name: GPUs that can be rented
        criteria: [availability.gpus-rentable]
        why: Providers from which no GPUs could be had were rated Underperforming.
  - tier: silver
    min_score: 0.5
    gates:
      - name: A sound managed scheduler
        criteria: [orchestration.slurm-managed, orchestration.k8s-managed]
        at_least: 1
        why: Beta or faulty Slurm and Kubernetes offers were rated Bronze.
  - tier: gold
    min_score: 0.7
    floor: 0.5
    gates:
      - name: Healthy hardware
        criteria: [reliability.fleet-healthy]
        why: Broken nodes that stay in service show that detection does not work.
      - name: A sound fabric
        criteria: [networking.fabric-benchmarked]
        why: Slow networking is among the stated reasons for Silver and Bronze.
      - name: Health checks
        criteria: [monitoring.gpu-health-checks]
        why: Having none is the usual reason for Silver. Gold reviews accept basic ones.
      - name: Support that owns problems
        criteria: [reliability.ticket-owner, reliability.support-ownership]
        at_least: 1
        why: Support decided the close cases between Silver and Gold.
      - name: A ready-made dashboard
        criteria: [monitoring.gpu-dashboard]
        why: Having none is among the stated reasons for Silver.
  - tier: platinum
    min_score: 0.85
    floor: 0.7
    gates:
      - name: Node tests before and during service
        criteria: [monitoring.active-health-checks, monitoring.burn-in-published]
        why: Platinum reviews find weekly tests of idle nodes, and the 1.0 article demands a public burn-in procedure.
      - name: Automatic node replacement
        criteria: [reliability.automatic-replacement, reliability.timely-repair]
        why: Every Platinum review finds that failed nodes are replaced promptly and without the customer.
      - name: A set-up that works
        criteria: [lifecycle.set-up-works]
        why: A struggle to get a cluster is the first complaint in a Silver review, and no Platinum review has one.
