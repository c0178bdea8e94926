# Which evidence counts as being about this cluster, now. These rules are ours, and hold for every edition.
max_age_days: 90
# Half, so that a benchmark outlives the replacement of one node of two.
min_host_share: 0.5
