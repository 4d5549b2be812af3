"""Decides what an agent may see, and records what it saw.

| Module          | Job                                                                                    |
| `sql`           | Parses SQL, and refuses anything but a SELECT made of known parts.                     |
| `bounded`       | Runs SQL from outside within limits of time, memory and disk.                          |
| `safe_sql`      | The two above, for a card: its result goes to the operator, so nothing is hidden.      |
| `guard`         | The two above, for an agent: it also hides every figure of too few customers.          |
| `exposure`      | Which relations and columns an agent may query.                                        |
| `group_sizes`   | The test of whether a figure has enough customers. Every tool that reports uses it.    |
| `product_names` | The product names that are kept from agents.                                           |
| `briefing`      | The answer of get_schema.                                                              |
| `profiles`      | The answer of profile_column.                                                          |
| `limits`        | The operator's settings: the level, the size of a reply, the budget, the group size.   |
| `replies`       | Turns an answer into JSON, and cuts it to the allowed size.                            |
| `budget`, `log` | How many bytes may still leave today, and the record of every call.                    |

docs/privacy.md states the promises that this package keeps.
"""
