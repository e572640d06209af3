"""English. The notation is explained in table.py."""

from .english_cues import BE, CUES, DAY, DAYS, DID, MONTH, WEEKDAYS
from .table import CueTable, pairs

ENGLISH = CueTable(
    common="the and is are to of for with not that it on at from has have we she he they be this but only no by",
    foreign="""
        que não uma para los las el la del por les une est pour avec pas nous il di che và của là không het een
    """,
    spellings=pairs(
        "can't=can_not cannot=can_not won't=will_not n't=_not let's=let_us 'll=_will 're=_are 've=_have i'm=i_am "
        "'d_=_would_ it's=it_is he's=he_is that's=that_is there's=there_is dont_=do_not_ doesnt_=does_not_ "
        "didnt_=did_not_ w/o_=without_ _w/_=_with_"
    ),
    idioms="""
        ^^ call/test/run/check/order/plan/book/list/export/answer/reply with/from/of/sent/*ed; never mind; always on
        as always/usual/ever/agreed/decided/planned; better than expected/ever; like always; decision tree*; # likes
        machine/deep learning; lessons learned doc*/page/meeting/template; love how; talked it/this over/through
        piano/swim*/driving/guitar/music/violin/tennis/spanish/french lesson*; looks/looked/seems/sounds/feels like
        preferences pane/panel/page/dialog/screen/file/menu; no more news/updates/errors/alerts/messages; never a dull
        nothing important; never arrived/came/showed/replied/answered/heard/got; turned out fine/well/ok/nice*/great
        kernel/scheduler/cat/dog/printer/weather/laptop/router/it decided; no change/changes/issues/reply/news/luck
        her/his/a/the/my/next/first/last/# lesson $/about/at/with/today/tomorrow; these days; the usual; must be *ing
        cookie/notification/system preferences; must have *ed/been; you never know; better late than never
        if . prefers/prefer/likes/wants; always the same; see you next time; until next time; no more than usual
        turned out to be nothing; who knows; first thing; only just; agreed that .. went/was/were
        ^ no messages/meetings/events/mail/emails/alerts/errors/updates/blockers/calls/orders/trades/tasks
        loves/love/likes/like it $; decided the match/game/race/tie; next time we/i/they/she/he meet/meets/talk/speak
        hates/loves/hate/love this/that; never works/stops/ends; chose/picked the soup/salad/fish/film/movie/chicken
        the cat/dog/baby likes/loves/hates/prefers; turns/turned out .. was/were in/at/under/just/only
        would always rather be; as he/she/they/it does/do every; should be done/ready/finished/here/back/fine/ok
        nothing we/i/you can do; i would? like/want to; do not know/think/worry; when/if you get/can
    """,
    cues=CUES,
    titles={
        "decision": "decision*; decided; agreed; agreement*; resolution*; choices; adr; conclusion*",
        "preference": """
            preference*; prefs; prefers; likes; dislikes; rule/rules; style; habits; convention*; policy/policies
            principles; guidelines; standing orders/instructions; boundaries; how .? .? likes/works; remember
            correction*; constraints
        """,
        "lesson": """
            lesson*; learned/learnt/learning/learnings; takeaway*; gotcha*; pitfall*; insight*; til; mistakes; next time
            root cause; note to self; the hard way; what went wrong; tip/tips; caveat*; moral
        """,
        "people": """
            people; person; contacts; relationship*; family; team; friends; who; ^ about; profile; staff; suppliers
        """,
        "setup": """
            setup; set up; infra*; technical; tech; stack; architecture; environment; config*; tools; systems; facts
        """,
        "events": "event*; milestone*; history; timeline; dates; anniversar*; incidents",
        "projects": "project*; work; business; clients; goals; initiatives",
        "narrow": "family; team; friends; staff; suppliers; clients; ^ about; profile; incidents; goals; tools; style",
        "open": """
            todo*; to do; question*; idea*; option*; proposal*; maybe; pending; undecided; brainstorm*; draft*; backlog
            suggestion*; next steps; action items; follow up*; tbd; agenda; open/pending decision*; to decide; tomorrow
            decision* needed/pending; no decision*; ^ next/plan/plans $; pros; cons; candidates
            alternative*; considered; rejected
        """,
        "routine": """
            heartbeat*; status; health check*; inbox; cron; weather; news; digest; headlines; metrics; stats; tasks
        """,
        "generic": f"""
            note/notes; log/logs; daily/weekly/monthly; morning/afternoon/evening/night/midday/noon/lunch; today; {DAY}
            misc*; other; general; summary; update*; session; conversation; chat; memory; long term; context; details
            key/important/main/new/active/current/recent/open/ground/standing/final/quick/late/early/more/random/things
            the/a/an/and/of/for/from/to/with/my/our/on/in/at/s; made; outcome*; result*; review; recap; wrap up; end
            day/week; meeting; sync; standup; call; progress; done; completed; highlights; overview; activity; journal
            house; golden; basic
            eod; stuff; {MONTH}; decision tree*; machine/deep learning; piano/swim*/driving/guitar/music lesson*
            firewall/lint rule*
        """,
    },
    endings={
        "finished": f"""
            ^ done/finished/completed/fixed/resolved/closed/shipped/merged/delivered/sorted; task/ticket closed
            done/finished/completed/complete/resolved/fixed/merged/shipped $; done/completed/finished/resolved on? #
            ✅/✔/☑ $; ✅/✔/☑ .? .? .? {DID}
        """,
        "debugging": """
            debug/debugging/debugged; troubleshooting; stack trace; traceback
            ^ investigating/bisecting/reproduced/retrying
        """,
        "temporary": "temporary/temporarily; temp/quick/interim fix; workaround; stopgap; hotfix; band aid; for now",
        "open": f"""
            todo; to do/be; pending; open; waiting; blocked; still; yet; almost/nearly/half/partly/partially/mostly; but
            except; when/once/until/if/unless/after/before; will/must/should/needs/need; remaining/remains; in progress
            wip; unfinished/unresolved/incomplete/undone/reopened; permanent*; every/each/daily/weekly; port; ❌
            is/are/get/gets done by; use/run/set/enable; failed/failing; get/have/want/wants .. done; {BE} fixed/closed
            fixed rate/price/fee/term/cost/ip; debug log*/mode/flag/build*/output/level; closed on/at/from/for/{DAYS}
            temporary file*/folder*/director*/staff/address/worker*
        """,
    },
    months=MONTH.replace("/", " ") + " jan feb mar apr jun jul aug sep sept oct nov dec",
    abbreviations="mr mrs ms dr prof st vs etc approx no inc ltd jr incl dept fig",
    fillers="""
        a an the is are am be been being do does has have it its that this of to in on at s we our also just please very
    """,
    prepositions="in on at for with from to by during",
    conjunctions="and or",
    contrasts="is/has are/have to/on to/in to/at",
    verb_second=False,
    auxiliaries="is are am be been being",
    negations="not no never none nothing nobody neither nor without non stop stopped avoid longer off",
    numbers="""
        zero one two three four five six seven eight nine ten eleven twelve twenty thirty fifty hundred half twice
    """,
    times=" ".join(WEEKDAYS) + f" {MONTH.replace('/', ' ')} every daily weekly monthly yearly nightly morning afternoon"
    " evening night day week month year weekday weekend noon",
    opposites="""
        always only must may should can all some before after over under more less min max minimum maximum up down
        enable disable allow forbid deny block like dislike love hate open close start increase decrease raise lower
        high low left right first last early late hot cold accept reject approve include exclude public private buy sell
        true false yes safe unsafe add remove keep drop pass fail required optional long short above below lock unlock
    """,
    suffixes="ing ies ied es ed s e y",
    synonyms=pairs(
        "each=every ran=run kept=keep sent=send paid=pay goes=go using=use used=use uses=use chosen=choose "
        "chose=choose owes=owe owed=owe " + " ".join(f"{day}s=every_{day}" for day in WEEKDAYS)
    ),
)
