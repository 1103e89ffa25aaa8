# A brief's Class picks the flow; the role, tier and effort of the bot that does the work, where a
# step names none; and how many reviews must approve the same commit. Reviews always run on the
# strong tier. With scout, the flow's scout goes first unless the brief's Paths say where to look.
mechanical:
  description: A routine change. The light model, and one review.
  flow: change
  role: worker
  tier: light
  effort: low
  reviews: 1
standard:
  description: An ordinary change. The strong model, and one review.
  flow: change
  role: worker
  tier: strong
  effort: medium
  reviews: 1
complex:
  description: A change with many parts. The strong model, and one review.
  flow: change
  role: worker
  tier: strong
  effort: high
  reviews: 1
  scout: true
security:
  description: A sensitive change. The strong model, and two reviews of the same commit.
  flow: change
  role: worker
  tier: strong
  effort: high
  reviews: 2
  scout: true
bugfix:
  description: One fault, mended with a test that shows it. One review.
  flow: bugfix
  role: worker
  tier: strong
  effort: medium
  reviews: 1
document:
  description: A text to write or revise. One review.
  flow: document
  role: worker
  tier: strong
  effort: medium
  reviews: 1
analysis:
  description: A worker reads and reports. No file changes.
  flow: report
  role: worker
  tier: strong
  effort: medium
  reviews: 0
audit:
  description: Bots examine the repository and its history. No file changes.
  flow: audit
  role: worker
  tier: strong
  effort: high
  reviews: 0
decision:
  description: A bot with the role “decide” weighs the options. No file changes.
  flow: report
  role: decide
  tier: strong
  effort: high
  reviews: 0
plan:
  description: A bot with the role “planner” lays out the work. No file changes.
  flow: report
  role: planner
  tier: strong
  effort: high
  reviews: 0
  scout: true
