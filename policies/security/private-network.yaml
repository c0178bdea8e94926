id: security.private-network
title: A network for each tenant
requirement: The tenant's machines are not on a network that other tenants share.
category: security
importance: major
ours: true
best_evidence: observed
# What the network is like outweighs what the contract promises.
check: |
  has(tenancy.network) && has(tenancy.network.private)
  ? tenancy.network.private
  : contract.isolation.ethernet_segments || tenancy.network.private
message:
  expected: a VLAN or virtual network that is the tenant's alone
  seen: >-
    {{ has(tenancy.network) && has(tenancy.network.private)
    ? (tenancy.network.private ? 'a private network' : 'a network that tenants share') : 'one promised in the contract' }}
question: Are each tenant's machines on a VLAN or virtual network of their own?
remediation: Give each tenant its own VLAN or VPC.
source: Ours, for a gate. It is the least of security.frontend-vpc-isolation.
example: {tenancy.network.private: true, contract.isolation.ethernet_segments: true}
tests:
  - {name: private, expect: pass, drop: [contract]}
  - {name: private with open ports, expect: pass, set: {tenancy.network.open_ingress: [{protocol: all}]}}
  - {name: promised, expect: pass, drop: [tenancy.network]}
  - {name: promised but shared, expect: fail, set: {tenancy.network.private: false}}
  - {name: not promised, expect: unknown, set: {contract.isolation.ethernet_segments: false}, drop: [tenancy.network]}
