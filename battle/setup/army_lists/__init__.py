"""Army lists from elsewhere: pasted lines, a spreadsheet's CSV, or a BattleScribe or New Recruit roster."""
