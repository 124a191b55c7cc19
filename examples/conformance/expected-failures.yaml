# The scenarios that do not pass, by revision, each with its cause. Any other scenario that does not
# pass fails .ci/outside, and so does one of these that ends in another way than it says here.
2026-07-28:
  tasks-status-notifications:
    outcome: skipped
    cause: The suite skips it for every server, until it is rewritten for subscriptions/listen.
2025-11-25: {}
