fault: out-of-service
title: The node is out of service
severity: watch
when: has(node.listing.out_of_service) && node.listing.out_of_service
detail: >-
  It takes no jobs{{ has(node.listing.reason) ? ': ' + node.listing.reason : ', and no reason is given' }}.
fix: Ask the provider when it will be repaired or replaced, and whether the time is billed.
optional: [node.listing.out_of_service]
example: {node.listing: {gpus: 8}}
tests:
  - {name: in service, expect: healthy}
  - {name: drained, expect: fault, set: {node.listing: {out_of_service: true, reason: Xid 79}}, parts: [node]}
  - {name: no inventory, expect: unchecked, drop: [node.listing]}
