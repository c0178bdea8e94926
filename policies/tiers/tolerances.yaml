# How much of a fleet may fall short before a node criterion does. These are ours, and hold for every edition.
# Security criteria tolerate no failing or unreadable node, and critical ones no failing node.
failing_percent: 2
unread_percent: 2
excused_percent: 5
