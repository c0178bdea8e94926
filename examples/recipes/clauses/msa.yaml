title: Master Services Agreement
sections:
  Delivery and charges:
    delivery:
      fixed:
        says: The Provider shall deliver the Cluster by 1 February 2027. Delivery is complete when the Cluster passes the Acceptance Test in the Order. If it is late, the Customer may terminate without charge.
        facts:
          contract.delivery: {commitment: fixed-date, due_on: 2027-02-01, may_terminate_if_late: true, acceptance_test: true}
      estimated:
        says: Delivery dates are estimates, and delay is no ground for termination. The Cluster is delivered when credentials are sent, without any test.
        facts:
          contract.delivery: {commitment: estimate, may_terminate_if_late: false, acceptance_test: false}
    billing:
      from-acceptance:
        says: Charges begin on acceptance, and stop for any Node that is down with a hardware fault.
        facts: {contract.billing: {starts: acceptance, during_outage: stopped}}
      from-handover:
        says: Charges begin on handover. Hours in which a Node is down with a hardware fault are credited on the next invoice.
        facts: {contract.billing: {starts: handover, during_outage: credited}}
      regardless:
        says: Charges run from the start date in the Order, whether or not the Cluster has been delivered, and continue during repairs.
        facts: {contract.billing: {starts: fixed-date, during_outage: charged}}
      reservation:
        says: A reservation is charged from its start date. Hours in which a Node is down with a hardware fault are credited.
        facts: {contract.billing: {starts: fixed-date, during_outage: credited}}
    growth:
      stated:
        says: On thirty days' notice the Customer may add Nodes or renew the term, at the price in the Order.
        facts: {contract.growth: {can_add_nodes: true, can_renew: true, price_and_notice_stated: true}}
  The Cluster:
    spares:
      hot:
        says: The Provider shall keep 4 tested spare Nodes on the Customer's fabric.
        facts: {contract.spares: {nodes: 4, tested: true, same_fabric: true}}
      no-spares:
        says: No spare Nodes are reserved for the Customer. Failed parts are ordered from their maker.
        facts: {contract.spares.nodes: 0}
    isolation:
      infiniband:
        says: Each customer has its own Ethernet segment and InfiniBand partition key. The Provider shall set the M, SM, VS, CC and AM keys.
        facts: {contract.isolation: {ethernet_segments: true, infiniband_keys: [pkey, am, sm, m, cc, vs]}}
      ethernet:
        says: Each customer has its own VXLAN segment on the front-end network and on the RoCE fabric, enforced by the switches.
        facts:
          contract.isolation.ethernet_segments: true
          fabric.ethernet: {tenant_segment: vxlan, enforced_by: switch}
    tenancy:
      whole-hosts:
        says: Each Node is a whole host that no other customer uses, and so is its NVLink or xGMI domain.
        facts: {tenancy.separation: host, provider.security.nvlink_domains: exclusive}
    staff-access:
      approved:
        says: The Provider's staff enter the Cluster only with the Customer's approval, under their own names, from checked devices and with hardware security keys. Their commands are recorded.
        facts:
          provider.security.staff_access: {customer_approval: true, personal_accounts: true, recorded: true, phishing_resistant_mfa: true, device_checks: true}
      at-will:
        says: The Provider's staff may enter the Cluster at any time, without approval, to maintain it.
        facts: {provider.security.staff_access.customer_approval: false}
  Support:
    ownership:
      named:
        says: Each ticket has one named owner until it is closed. Engineers are reached at no extra cost, and the site technicians are the Provider's employees.
        facts: {provider.service: {named_owner: true, engineers_cost_extra: false, own_technicians: true}}
      queue:
        says: Tickets go to a shared queue, and repairs are made by the landlord's technicians.
        facts: {provider.service: {named_owner: false, own_technicians: false}}
      rotating:
        says: A case has no named owner, and passes to the engineers on duty in each time zone.
        facts: {provider.service.named_owner: false}
