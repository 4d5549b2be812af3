"""Boards of cards: the KPIs, charts, tables and notes of the Analytics view.

| To                     | See                                                                                  |
| define and store       | `cards`, `boards` (with undo), `editing`, `recipes`, `ready_made`                    |
| check and run a query  | `binding`, `results`, `timeframe` (the board's period), `conditions` (its filter)    |
| draw a result          | `drawing`, `charts`, `plots`, `time_axis`, `partial_periods`, `notes`                |
| show it to an agent    | `withholding`, `redaction`, `paging`                                                 |
| send it to someone     | `sharing`                                                                            |
"""
