# It took a long day to get a cluster.
onboardings:
  - log: trial.log
    seconds: {start: following the console guide, end: first GPU job finished}
    worked: true
    attempts: {value: 4, line: attempt 4 begun}
    engineer_needed: {value: true, line: an engineer on the call}
    repairs_needed: {value: true, line: a workshop template}
    access_guide: true
cluster_builds:
  - log: trial.log
    seconds: {start: attempt 4 begun, end: first GPU job finished}
    nodes: 4
    by_hand: true
expansions:
  - log: trial.log
    nodes_wanted: 3
    requests: {value: 3, line: after 3 requests}
    nodes_joined: {value: 3, line: 3 more nodes joined}
    storage_mounted: {value: true, line: with /data mounted}
    fabric_up: {value: true, line: every rail up}
    rebuilt: false
admissions:
  - log: trial.log
    seconds: {start: gpu001 is running, end: gpu001 takes jobs}
