# A brief's Class picks the flow, the role and tier of the bot that does the work, and how many
# reviews must approve the same commit. Reviews always run on the strong tier.
mechanical: {flow: change, role: worker, tier: light, reviews: 1}
standard: {flow: change, role: worker, tier: strong, reviews: 1}
complex: {flow: change, role: worker, tier: strong, reviews: 1}
security: {flow: change, role: worker, tier: strong, reviews: 2}
analysis: {flow: report, role: worker, tier: strong, reviews: 0}
decision: {flow: report, role: decide, tier: strong, reviews: 0}
plan: {flow: report, role: planner, tier: strong, reviews: 0}
