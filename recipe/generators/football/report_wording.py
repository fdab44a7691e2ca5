"""The phrases of invented reports.

`made/making` is a verb's past and -ing form. `$a` is "a 23-yard", `$yards` is "23 yards" and `$n` is
"23". `*word*` marks the key word of a play told without its yardage.
"""

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

_KICKED = "(kicked/kicking|nailed/nailing|got/getting|made/making|hit/hitting|booted/booting)"
_GOT = "(got/getting|made/making|scored/scoring on|had/having|added/adding)"
_THREW = "(completed/completing|threw/throwing|made/making|tossed/tossing|fired/firing)"
_FOUND = "(found/finding|hooked/hooking up with|hit/hitting|connected/connecting with)"

CLAUSES = {
    "fg": (
        f"$scorer {_KICKED} $a field goal",
        f"$scorer {_KICKED} $a field goal",
        "$scorer (managed/managing to "
        "get|drilled/drilling|converted/converting|added/adding|connected/connecting on) $a (field goal|FG)",
        f"$scorer {_KICKED} a field goal (from $yards out|from $yards|of $yards|from $yards away)",
        "$scorer (split/splitting the uprights|connected/connecting|knocked/knocking one "
        "through) from $yards",
    ),
    "pass": (
        f"$passer {_THREW} $a $td pass to $scorer",
        f"$passer {_FOUND} $scorer (on|for|with) $a ($td pass|$td|$td strike|scoring pass|pass)",
        f"$passer {_THREW} $a $td pass to $scorer",
        "$scorer (caught/catching|hauled/hauling in|grabbed/grabbing) $a $td (pass|pass|throw) from $passer",
        f"$passer {_FOUND} $scorer (in the end zone|for a $td|for a score) from $yards out",
        "$passer and $scorer (hooked/hooking up|connected/connecting) (on|for) $a ($td pass|$td)",
        "$passer (threw/throwing|passed/passing) to $scorer for $a $td",
        "$scorer (scored/scoring on|took/taking in) $a (pass|screen pass|reception) from $passer",
    ),
    "run": (
        f"$scorer {_GOT} $a $td run",
        f"$scorer {_GOT} $a ($td run|rushing $td|run for a $td|$td plunge|scoring run)",
        "$scorer (ran/running|rushed/rushing|scrambled/scrambling|broke/breaking free) for $a $td",
        "$scorer (ran/running it in|punched/punching it in|dove/diving into the end zone) from $yards out",
        "$scorer (ran/running|rushed/rushing|raced/racing|rumbled/rumbling) $yards (for a "
        "$td|to the end zone)",
        "$scorer scored/scoring on $a (run|rush|scamper|dash)",
    ),
    "int": (
        "$scorer returned/returning an interception $yards for a $td",
        "$scorer (intercepted/intercepting|picked/picking off) $victim and ran/running it "
        "back $yards for a $td",
        "$scorer (scored/scoring on|got/getting) $a interception return (for a $td|$td)",
        "$scorer returned/returning an interception for a *touchdown*",
    ),
    "fum": (
        "$scorer returned/returning a fumble $yards for a $td",
        "$scorer (scooped/scooping up|recovered/recovering) a fumble and ran/running $yards for a $td",
        "$scorer recovered/recovering a fumble in the end zone for a *touchdown*",
    ),
    "ret": (
        "$scorer returned/returning (a kickoff|a punt|the kick) $yards for a $td",
        "$scorer (scored/scoring on|got/getting) $a (kickoff|punt) return (for a $td|$td)",
        "$scorer recovered/recovering a blocked punt in the end zone for a *touchdown*",
    ),
    "safety": ("$scorer (sacked/sacking|tackled/tackling) $victim in the end zone for a *safety*",),
    "miss": (
        "$scorer missed/missing $a field goal (attempt||wide right|wide left)",
        "$scorer had/having $a field goal (attempt|try|) blocked",
        "$scorer (missed/missing|pushed/pushing) a field goal wide from $yards",
    ),
}
NOUN_PHRASES = {
    "fg": ("$a field goal (by|from) $scorer", "$a $scorer field goal", "$scorer's $n-yard field goal"),
    "pass": (
        "$a $td pass from $passer to $scorer",
        "$passer's $n-yard $td (pass|strike) to $scorer",
        "$a $td (reception|catch) by $scorer",
        "$a $passer $td pass to $scorer",
    ),
    "run": ("$a $td run (by|from) $scorer", "$scorer's $n-yard ($td run|rushing $td)", "$a $scorer $td run"),
}
# Two plays of one kind by the same kicker, runner or passer.
PAIRS = {
    "fg": (
        f"$scorer {_KICKED} $a and $a2 field goal",
        f"$scorer {_KICKED} field goals (of|from) $n and $n2 yards",
        f"$scorer {_KICKED} ($n|$n-) and $n2-yard field goals",
        f"$scorer {_KICKED} two field goals, (from $n and $n2 yards out|$a and $a2 kick)",
    ),
    "pass": (
        f"$passer {_THREW} $a $td pass to $scorer and $a2 $td pass to $scorer2",
        f"$passer {_THREW} $td passes of $yards to $scorer and $yards2 to $scorer2",
    ),
    "run": (
        f"$scorer {_GOT} $a and $a2 $td run",
        "$scorer scored/scoring on ($td runs|runs) of $n and $n2 yards",
    ),
}
# How a team's score changes the game, by the situation.
LEAD_INS = {
    "opening": (
        "(struck first|took the early lead|drew first blood|scored first|opened the "
        "scoring|got on the board first)"
    ),
    "on_board": "(got on the board|responded|answered|replied|finally scored)",
    "extends": (
        "(increased their lead|extended their lead|pulled away|added to their lead|scored again|struck again)"
    ),
    "ahead": "(took the lead|moved ahead|went in front|pulled ahead|grabbed the lead)",
    "ties": "(tied the game|drew level|evened the score|tied it up)",
    "closes": "(tried to rally|cut the lead|narrowed the gap|tried to come back|fought back|drew closer)",
    "replies": "(responded|answered|replied|would respond|would answer|came right back|struck back)",
    "seals": "(sealed the win|put the game away|closed out the game|wrapped up the victory|iced the game)",
    "miss": "(came up empty|wasted a chance|failed to score)",
}
SETBACKS = "(trailed|fell behind|found themselves trailing|gave up the lead)"
DRIVES = (
    "capped (a long|an efficient|their) $plays-play, $length-yard drive",
    "(drove|marched|went) $length yards in $plays plays and scored",
    "(started|took over) at their own $spot-yard line and scored",
    "turned a (fumble|turnover|muffed punt) at the $spot-yard line into points",
)
OPENINGS = (
    "(Coming off|Fresh off|Hoping to build on) their (road |home |divisional |)win over the $third, "
    "the $us $went "
    "for a Week $week (duel|showdown|game|matchup|rematch) (with|against) the $them.",
    "(Hoping to rebound from|Trying to recover from|After) their (road |home |$old_score |)loss to "
    "the $third, "
    "the $us $went (to face|to take on|for a Week $week duel with) the $them.",
    "(In Week $week|On $month $day|On $month $day, $year), the $us (hosted|visited|faced|played) the $them"
    "(| in front of $crowd fans| for the first time since $earlier_year).",
    "The $us $went to (play|meet) the $them, who had (won|lost) $few straight games.",
)
# Numbers and plays that score nothing, so that not every yardage is a candidate.
ASIDES = (
    "$runner (broke|had|ripped off) a run of $gain yards(, but the drive stalled| before "
    "a punt| to midfield).",
    "$passer (completed a pass of $gain yards to|gained $gain yards on a throw to) $receiver, but the drive "
    "(ended in a punt|went no further|ended on downs).",
    "$passer was (intercepted by $defender at the $spot-yard line|sacked by $defender for "
    "a loss of $few yards).",
    "$defender (intercepted $passer|recovered a fumble) and returned the ball $gain yards.",
    "A $gain-yard (touchdown run|touchdown catch) by $runner was (called back for "
    "holding|nullified by a penalty).",
    "A $gain-yard (catch|reception) by $receiver (moved the chains|was wasted|took the ball past midfield).",
    "$runner (fumbled|was stopped on fourth down) at the $spot-yard line.",
    "A 15-yard penalty on $defender kept the next drive alive.",
)
STAT_LINES = (
    "$passer (finished|ended the day) $completions of $attempts for $passing yards.",
    "$passer completed $completions of $attempts passes for $passing yards and was sacked $few times.",
    "$runner (rushed for|ran for|gained) $rushing yards on $completions carries.",
    "$receiver (caught $few passes|had $few receptions) for $rushing yards.",
    "$defender (had|recorded|finished with) $plays tackles and $few sacks.",
    "$passer ($completions of $attempts, $passing yards) left the game late with (an "
    "ankle|a shoulder) injury.",
)
