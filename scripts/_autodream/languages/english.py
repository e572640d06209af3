"""English. The notation is explained in table.py."""

from .table import Language

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAY = "/".join(_WEEKDAYS)
_DAYS = "/".join(day + "s" for day in _WEEKDAYS) + "/weekdays/weekends/mornings/evenings/afternoons/nights"
_MONTH = "january/february/march/april/may/june/july/august/september/october/november/december"
_BE = "is/are"
_AND = "and/also/so/but/oh_and/please/just/then/ok?"
_KIN = (
    "wife/husband/partner/spouse/son/daughter/mother/father/mum/mom/dad/sister/brother/aunt/uncle/cousin/niece/nephew/"
    "grand*/fiance*/girlfriend/boyfriend/kids/children/twins/parents/neighbour/neighbor/dog/cat/friend"
)
_ROLE = (
    "manager/boss/lead/owner/contact/accountant/lawyer/solicitor/doctor/gp/dentist/vet/landlord/landlady/ceo/cto/cfo/"
    "founder/cofounder/director/head/editor/teacher/tutor/coach/supplier/rep/assistant/advisor/adviser/supervisor/"
    "engineer/developer/designer/nurse/therapist/physio/pharmacist/agent/maintainer/admin/treasurer/chair/plumber/"
    "electrician/mechanic/bookkeeper/colleague/apprentice/student/intern/broker/carer/nanny/*ologist/*ician/"
    "coordinator"
)
_ACT = (
    "use/keep/check/ask/send/run/put/set/make/leave/give/write/test/verify/confirm/avoid/add/pin/book/order/call/take/"
    "get/start/stay/tell/show/quote/read/wait/measure/allow/treat/pass/store/save/copy/bring/plan/do/go/reply/answer/"
    "address/include/label/pay/buy/skip/lead/round/flag/export/back/restart/turn/let/list/cite/sign/look/batch"
)
_DID = (
    "ran/sent/did/went/got/had/made/took/wrote/read/met/saw/put/set/spent/paid/bought/built/left/gave/spoke/came/kept/"
    "told/rang/reran/redid/rebuilt/rewrote/woke/ate/drove/brought/caught/began/sat/slept/*ed"
)
_DECIDE = "decid*/decision*/agree*/settle*/chose*/choose/approv*/confirmed/final*/commit*/picked/signed_off/verdict"

ENGLISH = Language(
    common="the and is are to of for with not that it on at from has have we she he they be this but only no by",
    foreign="""
        que não uma para com los las el la del por les une est pour avec pas nous il di che và của là không het een
    """,
    spellings={
        "can't": "can not",
        "cannot": "can not",
        "it's": "it is",
        "he's": "he is",
        "that's": "that is",
        "there's": "there is",
        "won't": "will not",
        "n't": " not",
        "let's": "let us",
        "'ll": " will",
        "'re": " are",
        "'ve": " have",
        "i'm": "i am",
        "'d ": " would ",
        "w/o ": "without ",
        "dont ": "do not ",
        "doesnt ": "does not ",
        "didnt ": "did not ",
        " w/ ": " with ",
    },
    idioms="""
        as always/usual/ever/agreed/decided/planned; never mind; always on; better than expected/ever; like always
        decision tree*; machine/deep learning; lessons learned doc*/page/meeting/template; would like to know
        piano/swim*/driving/guitar/music/violin/tennis/spanish/french lesson*; looks/looked/seems/sounds/feels like
        # likes; preferences pane/panel/page/dialog/screen/file/menu; no more news/updates/errors/alerts/messages
        nothing important; never arrived/came/showed/replied/answered/heard/got; turned out fine/well/ok/nice*/great
        kernel/scheduler/cat/dog/printer/weather/laptop/router/it decided; no change/changes/issues/reply/news/luck
        never a dull; her/his/a/the/my/next/first/last/# lesson $/about/at/with/today/tomorrow
        like/want to see/hear/chat; cookie/notification/system preferences; must have *ed/been; must be *ing
        you never know; better late than never; if . prefers/prefer/likes/wants; always the same; the usual
        see you next time; until next time; no more than usual; turned out to be nothing; who knows; first thing
        only just; ^ no messages/meetings/events/mail/emails/alerts/errors/updates/blockers/calls/orders/trades/tasks
        agreed that .. went/was/were; loves/love/likes/like it $; decided the match/game/race/tie
        next time we/i/they/she/he meet/meets/talk/speak; hates/loves/hate/love this/that; never works/stops/ends
        chose/picked the soup/salad/fish/film/movie/chicken; the cat/dog/baby likes/loves/hates/prefers
        turns/turned out .. was/were in/at/under/just/only
    """,
    cues={
        "decided": f"""
            decided; decides to; decision $; decision is/was/made/taken; made the/a/her/his/my/our final? call/decision
            settled on; opted for/to/against/out; chose; chosen; agreed to/on/that/by/upon; ^ all? agreed; signed off on
            {_BE}/am/we going with; went with; will/us go with; ^ going with; final answer/call/choice/word; ruled out
            off the table; for good $; permanently; resolved to/that; voted to/for/against; the vote; locked in; verdict
            standardis*/standardiz* on; greenlit; green light*; gave/got the go ahead; that {_BE} final/settled; vetoed
            made up her/his/my/our/their mind*; landed on; committed to; it {_BE} official/settled; plumped for
            they/we/she/he/i have? resolved $/to; settled it/that; have/has settled/agreed; ^ settled/decision ,
            mind is made up; it was agreed; agreement is/was/reached; reached a/an .? agreement/decision
            consensus is/was; unanimous*; case closed; done deal; once and for all; came down on/against
            the/her/his/our choice is/was/fell; rubber stamped; gave the nod; got the nod; that settles; end of story
            called it ,; put her/his/my/their foot down; gave .? blessing/approval/ok/consent
            made her/his/my/our/their pick; that is that; was/is firm/adamant; concluded that; drew a/the line
            has/have spoken; it is a deal/yes; shook on it; resolution passed; motion carried/passed; ratified
        """,
        "chosen": f"""
            . it is $; stick/sticking/sticks/staying with; stays/remains on/at/as/with/in/the/put; stays/stay $
            will/to stay/remain; switch*/migrat* .. from .. to; switch*/migrat* over? to; no longer; any_more/anymore
            {_BE}/am dropping/killing/retiring/keeping/switching/moving/ditching/cancel*
            {_BE}/am not going_to? renew*/doing/buying/hiring/taking/moving/building/offering/pursuing/selling/using
            will not be? renew*/do/buy/hire/take/offer*/build/pursu*/sell/use/support*; we will .. instead
            we will use/keep; will_be/gets/get/{_BE}/being retired/replaced/dropped/phased/discontinued/scrapped
            ^ dropping/killing/scrapping/ditching/keeping/retiring/adopting/sunsetting; in favour/favor of; won out
            ^ approved/rejected/final/settled/confirmed $; approved/okayed/accepted/picked .. over/instead/as/for/plan
            picked . .? .? over; said yes/no to; turned .? .? down; gave up on; giving up; called off; pulled the plug
            {_BE} the winner/pick/choice/default/standard/plan/way; wins/won $; {_BE} out/dead/history $; we use
            we are using; effective {_MONTH}/immediately/from/#
            from/as_of/starting next? {_MONTH}/term/quarter/month/season/year; {_BE} now the/our; will now
            now goes/go/gets/uses/use/lives; {_BE} fixed/set/capped/locked at/for/to; not happening; goes/go/going ahead
            replaces; abandoned; scrapped; ditched; adopted; discontinued; shelved; {_BE} a go/no
            won/wins in/over/on/because/the_vote
            has/have been dropped/scrapped/cancelled/shelved/approved/ruled/retired/rejected/picked; there will not be
            will be no; will be at/in/held/called/named/on
            will/shall handle/cover/own/take_over/run/host/go_to/live/carry_on/continue
            {_BE} staying/sticking/stopping/quitting/selling/merging/closing
            {_BE} cancelled/canceled/cut/gone/scrapped/approved/final/confirmed/deprecated/frozen $/for/from/and
            gets the job/contract/work/slot; goes/go/going/rises/increases/raised up? to #; moves/move/moving from .. to
            becomes the/our; no going back; for the foreseeable; accepted/declined/took the .? offer/quote/job/bid/place
            passing on; ^ not renewing/doing/going/buying/hiring/pursuing/moving
            ^ switching/moving/migrating/using/staying .. instead/to/for; outcome/upshot/plan is/was/,; go ahead
            all in on; bought into; we go with; ^^ using .. for; ^^ . over . ,
            {_BE}/am ending/adopting/renewing/leaving; will_be/gets/get/{_BE}/being sunset/shelved/axed/killed
            {_BE} outsourcing/hiring/committing/consolidating/replacing/skipping; turning/turns down; {_BE}/am done with
            job/contract/order/work/roof/account goes to; ^ no . .? this year/season/quarter/term; will be no more
            goes/go weekly/monthly/fortnightly/remote/private/public/annual/quarterly/paid/cashless; stay/stays at #
            {_BE} pulling out; pulled out of; will go; we are not; backed/backing out; stepping down/back
            winding down/up; {_BE} hereby; ^ so . .? .? then $; plan of record; source of truth
        """,
        "change": f"""
            instead; rather than; moves/move/moving/goes/passes/rises/drops/changes .? .? to/from/into; becomes/become
            will be; we will; we are; approved; accepted; agreed; signed; confirmed; picked; dropped; officially
            settled; from {_MONTH}/#/next; starting; stays/stay/remains; in the end; after all; definitely; for real
            end of discussion
        """,
        "prefers": f"""
            prefer/prefers/preferred; preference {_BE}/for; would rather; hates/hate/dislikes/dislike/loathes/detests
            can not stand; from now/here/today on*; going/moving forward; in the? future; henceforth; as a rule
            pet peeve; standing rule/order/instruction/request; house/golden/hard/new rule; rule/policy {_BE}
            favourite/favorite; never/not ever; never again; no exceptions; under no circumstances; non negotiable
            ^ {_AND} remember that/,; do/does not like/want
            asked/told/wants me/us .? always/never/not/to_always/to_never/to_stop; sick/tired of
            would much/far/always/really? rather/sooner; without exception; standing .? .? instruction; as a matter of
            on principle; detest/loathe/despises; make that/it/this the default; can not bear/abide; has no patience
            until further notice; from this point; for future reference
        """,
        "rule": f"""
            ^ {_AND} always/never; must/should/will/to/i/we/and/{_BE}/can always/never; always/never {_ACT}; must
            no more; ^ {_AND} do_not/stop/quit/avoid
            likes/loves/enjoys/insists/expects/appreciates/values/favours/favors
            wants .. as/only/first/before/kept/short/every/not/without/to_be/per; i/we like/love; i want .. always
            {_BE} not a fan; fed up; annoys/irritates/bugs/bothers; drives her/him/me/them .? mad/crazy/nuts/up
            by default; finds .. annoying/rude/distracting/useless/patroni*/noisy/confusing; does/do not care for/about
            likes it when; ^ no .. after/before/on/in/during/without/unless/until/over/between/ever/at; off limits
            not allowed; forbidden; needs/need/requires/require .. ok/okay/approval/sign_off/permission/consent/first
            only if/when/after/with/ever; ask/confirm/check_with .. before/first; every/each time; whenever
            at all times; call me; goes/go by; without asking
            ^ {_AND} anything/everything/nothing/nobody/no_one .. needs/goes/gets/stays/leaves
            ^ if/when .. , {_ACT}/just/say/do_not/never/always; ^ {_AND} keep .. short/brief/under/out/plain/to/in/off
            {_BE} to be; {_BE} not to; may not/only; banned; mandatory; no matter; regardless; not matter how; make sure
            should/shall not; i am to; i can/may simply/just? . .. without/under/up_to
            anything/everything over/under/above/below/involving/that/from
            wants/want me to .. instead/always/first/before/when/whenever/every; would like .. each/every/always
            what she/he/they would like/want; goes/go past/through .. before/first
            {_BE} reserved/sacred/protected/private/confidential; stays/stay private/out/off/between/confidential
            better as/in/with .. than; works/reads/thinks/focuses best; happiest; keen on; fond of; partial to
            swears by; picky/particular/strict about; objects to; refuses to
            will not eat/touch/take/accept/tolerate/read/have; has/have a thing about; not to be *ed
            leave .? .? out/alone; ^ no . $; ^ no .. , no/just/only; . only $
            never the/on/in/by/to/before/after/more/a/from; asked me/us not; on no account; drives/makes .. wince
            wants/want no/nothing/everything/all/every/only/one/them
            should go/be/come/stay/get/include/use .. only/first/not; as standard; nothing else $
            ^ {_ACT} .. before *ing/any/every/each; ask/check/confirm .? .? first $
            ^ anything/nothing/nobody/no_one .. without/before/unless/until; ^ use .. , not
            wants .? .? .? as/in/only/first/kept/short/every/not/without/to_be/per; be doing with
            happier/comfortable with; ^ {_AND} treat .. as
            wants .. straight_away/immediately/at_once/right_away/any/in_advance/up_front; throughout $
            across the board; has no time for; no good to her/him; takes her/his .? coffee/tea; asks/asked that
            had better; would not dream; told/reminded/instructed me .? to always/never/stop/keep/use/avoid/only
            told me not; is big on; cares about/most; matters to her/him
        """,
        "norm": f"""
            always; never; only; wants/want; should; has/have to; unless; at most/least; no later/earlier; max/maximum
            , not; , no; , never; not even; even if/when/on/for; and nothing else; ^ {_AND} {_ACT}; please; first $
            ever; {_DAYS}; every/each; per her/his; one . per; asked/told me/us; anything/anyone; not be; nothing but
            sacred; i/we ask/send/keep/leave/say/use/give/check/tell/hold/flag; whoever/whatever/wherever/however
            in general; privately; {_BE} fine/ok to/for; any; and no; wants .. , even; comes/come first
            everywhere/anywhere; rather
        """,
        "learned": """
            lesson/lessons $; lesson from/is/was/here/learn*/for; learned/learnt; takeaway*; the hard way; note to self
            turns/turned out; next time; in hindsight/retrospect; looking back; gotcha; pitfall; moral of/,
            rule of thumb; root cause; should not? have *ed/known/done/made/taken/run/read; bitten; bit us/me
            burned/burnt by/us/twice; the/my/our mistake/trick/catch/key/culprit/trap was/is/here; got/did wrong
            now we/i know; taught us/me; til; now know; know better; live and learn; will not make that
            never making that; what works is; what worked was; the upshot; experience shows/says/showed
            for next year/time; was the/a mistake; word of warning; ^ rookie/my mistake; taught her/him/them
        """,
        "insight": f"""
            only works/work/runs/helps/counts/applies/holds/takes/accepts; works/work only/best/better; beware
            watch out; does/do/will not work/help/count/survive/scale/mix/hold .. if/with/without/when/unless/on/in/for
            silently; which/that/this {_BE} why; otherwise; or else; , or it/they/you/the; realised/realized/discovered
            found out/that; proves/means/tells/frees/guarantees .? nothing; {_BE} not enough/worth/reliable/proof
            not be trusted; not trust; cost/costs us/me; pays off/to; backfire*; false economy; the fix is/was
            the real/actual cause/problem/reason; , so .? .? {_ACT}/always/never/do_not; worth remembering/knowing
            keep/bear in mind; good to know; caveat; ^ {_ACT} .. because/or_it/or_they/or_you/or_the
            if/unless/when/once you; ^ without .. ,; beats; apparently needs; the cause/problem/reason was; caused by
            the only way/thing; does not mean; you have/need/must/can_not; showed/shows/proved/proves that
            proved/proven useless/wrong/better/unreliable/pointless/to; only the ones; no use/good/substitute
            {_BE} useless/pointless/unreliable/misleading/wasted .? if/without/when/unless/for
            {_BE} faster/cheaper/safer/easier/better/quicker .? .? than/to; has/have to be .. or/before/first
            comes/came down to; boils down; traced .. to; was to blame; all along; it pays; ends/end in/up; goes wrong
            wasted/lost/burned .. hour*/day*/morning/afternoon .. because
            ^ *ing .. makes/causes/breaks/means/saves/leads/costs/kills/gets/works/avoids/prevents
            does/do not guarantee/imply/prove/tell/warn/survive/carry; can not rely/trust/tell; do not assume/rely
            the hard part; easy to miss/forget; trick is; is/was how we/i lost/broke/ended
            is/was what caused/broke/killed/made/fixed; now realise/realize/see/understand; both times; twice now
            # years running; no/without warning/error .. , so; without warning/telling/saying; was .. , not the
            if/when this/it recurs/happens; happens again; found that; second/third time
            ^ *ing .. is/was a/the .? mistake/waste/trap; just makes/causes/moves/hides/delays
            worth the/it/doing/checking; would have saved/caught/avoided; cured/solved by
        """,
        "cause": """
            because; since; so; if/when/once/until; without; before; makes/causes/leads/means/breaks/fails/kills/ruins
            ignores/drops/resets/skips/loses/forgets/eats/strips/overwrites/expires/truncates/blocks/rejects/hides/needs
            does/do/can not; too; than; belong*; tends/tend; usually; you; twice; actually; really; requires/takes/keeps
            whenever; unless; nothing/no; instead; wrong; enough
            saves/prevents/avoids/helps/works/wipes/clears/caches/counts; can; just; both; again and; how; what; with no
            will
        """,
        "person": f"""
            is/are/s the/our/my/her/his/their/a/an .? .? {_ROLE}; {_ROLE}/{_KIN} {_BE} dr/mr/mrs/ms/called/named
            new {_ROLE}; ^ our/my/her/his/the? .? {_ROLE} {_BE}; {_BE} .? s/my/her/his/our {_KIN}
            s/my/her/his {_KIN} .? {_BE}/lives/has; allergic; allergy; intoleran*; vegetarian; vegan; coeliac; celiac
            diabetic; asthma; birthday {_BE}/on/#/,; born; anniversary {_BE}
            works/work at/for/as/from/part/remotely/{_DAYS}; lives/live in/at/with/near; reports to; owns; in charge of
            responsible for; looks after; point of contact; takes/taking/took over; speaks; based in; pronouns
            time_zone/timezone; colour_blind/color_blind/colorblind; takes # mg; handles/manages/leads/heads/oversees
            name {_BE}; does not eat/drink/drive; married to; left handed; maternity/parental leave; years old
            blood type; {_BE} a/an .. and works; turns # on; our new? . is .. from/at; charges #
            goes to .? .? school/nursery; {_BE} in year/grade #; her/his/my {_KIN} , . ,
            has .? adhd/dyslexia/epilepsy/arthritis/diabetes/migraines; retired .? {_ROLE}; signs off
            the only one who/with
        """,
        "setup": """
            lives/live on/under/in; runs/run on/at/from/every/nightly/daily; also runs/hosts/serves; listens on
            hosted on/at/by
            is/are stored/kept/located/hosted/backed/managed/served/mounted/configured in/on/at/under/by/up/with/via
            only speak*/support*/accept*; port/ip/address/url/endpoint/repo/hostname/path/region/ssid/subnet is
            sits/sit behind
        """,
        "work": f"""
            contract/lease/licence/license/warranty/agreement .. runs/ends/expires/renews/until
            deadline/budget/rent/rate/limit/quota/minimum/threshold/fee/capacity/salary {_BE}; opening/office hours
            belongs to; closed/open/shut/meets/collects/delivers/closes/opens/off .? .? {_DAYS}
            account/policy/member* number; reachable; every {_DAY}/week/month/year/other; lead time {_BE}; notice period
            our . {_BE} #/at/in/on/with/called; runs/valid until/through/to {_MONTH}/#; renews/expires on/in/every/each
            due every/each/on_the; per month/year/hour; a month/year $
            policy/insurance/subscription/passport .. runs/ends/expires/renews/until
        """,
        "event": """
            leaves/leaving/left/joins/joined the company/team/firm/board/practice; got married/engaged/promoted
            passed away; retires; resigned; was diagnosed/born/hired/promoted; went live; launched on
            signed the .? lease/contract/deal; worst/biggest/first .? ever/so_far; milestone; graduated/graduates
            moved house; opens in/on; was acquired
        """,
        "state": f"""
            {_BE}; has/have; uses/holds/covers/runs/goes/go/gets/get/comes/does/pays/charges/sits; {_MONTH}; our
        """,
        "story": f"was/were/did/{_DID}",
        "moment": f"""
            today/tonight/tomorrow/yesterday/tmrw; this/last morning/afternoon/evening/night/time/once/weekend
            this week; for now/today/the_moment; right/just now; at the moment; currently; so_far $; later; again $
            still; yet; ago; until/by {_DAY}/noon/eod; next {_DAY}/week; ^^ #; just/earlier *ed; temporar*; one off
            in a bit/minute; overnight; this {_DAY}; for once; on {_DAY} $; {_DAY} $
        """,
        "status": f"""
            ^^ i/we/also/then? {_DID}; all good/green/fine/clear/quiet/ok/set
            nothing new/to/needs/urgent/much/else_to/from
            ^ done/ok/fixed/fine/sent/passed/resolved/none/nothing/noted/thanks/thank_you $; heartbeat; unread
            in progress
            {_BE}/was/were/looks/look/now/back up/fine/ok/good/green/healthy/running/done/ready/normal/down $; ✅
            back to; waiting/watching/looking/working/checking on/for/into/at; ^ will/need_to/going_to/about_to/remind*
            to see; no new/errors/alerts/problems/action; tests pass*; wants to know/see/talk/meet/try; was/were *ing
            ^ . {_DID} #; ^^ none/nothing/n_a; open issues/tickets/prs; {_BE} green/red/failing/passing; flaky
            to check/test; ^ no? thanks; up/down #
        """,
        "trivia": """
            for lunch/dinner/breakfast; lunch was/at/with; pizza/sandwich*/takeout/sushi/tacos/biscuits/cake; weather
            joke*; lol/haha; nap; small talk; chatted; good morning/night; call it a day/night; loved/liked the; grumbl*
            toast/snack/latte/croissant/ice_cream/dessert; raining/sunny/snowing; in bed; funny/laughed; for a walk
            on tv; take a break; must/to remember to; need/needs to make sure
            error/bug/warning/crash/issue/alert .? no longer; loves/likes/love/like the new/draft/idea/result
            asked me to summari*/find/look/check/send/write/draft/create/research
            meeting/call/appointment .? .? .? will be at; asked me to fix/book/order/remind/translate/generate/set
        """,
        "unsure": f"""
            maybe/perhaps/possibly/probably/might/presumably; could; may be/want/need/have; not sure; unsure; unclear
            tbd; not/no/never/nothing/nobody/yet_to .? .? {_DECIDE}; undecided
            need/needs/have/has/must/should/will/to to? decide
            {_DECIDE} .? .? pending/postponed/deferred/needed/later/tomorrow/due
            await*/pending/waiting_for .? .? {_DECIDE}; thinking about/of; consider/considering/considers; leaning/leans
            tempted; toying; wonder*; whether; what if; suggest*/propos*/floated/pitched/recommend*; idea
            option a/b/c/#; should we/i; how/what about; i think/guess; seems/seem; suspect*; hope*; would be nice/good
            open question; up in the air; on the fence; sleep on it; torn; if we/she/he/they decide*/choose/go/switch
            debating/weighing/mulling; no strong? preference; someday; one day; asked if/about/how/why/what
            learned/learnt nothing; no lesson*; at some point; tentative*; not yet; we will see
            can/could not .? make up; ^ discussed/debated/talked; talked about/over; wondered; mused; playing with
            looking into; exploring; may or may not; if there is time; in theory; not a decision; nothing is? final
            no verdict; for discussion; to be decided/confirmed; hypothetical*; still/left/remains open; ^ open ,
        """,
        "outside": """
            newsletter/article/blog/ad/advert/spam/website/brochure/flyer .? says/said/,
            mail/email/message/letter/page/readme/docs/vendor/review/reviewer/thread/forum says/said/reads/claims/wrote
            claims/claimed; according to; ^ assistant/ai/bot/system ,; spam/phishing; horoscope; fortune cookie; slogan
            someone/somebody/stranger/commenter/guy on/in/at/said/says/wrote; mail/email from .. ,; ^ quote/fwd ,
            overheard; mail/email/letter/listing/brochure/sign/label/notice/review/ticket , x
            wrote/writes/reads/posted/tweeted/emailed , x; listing/sign/notice says/said
            tweet/podcast/post/banner/headline .? says/said/,; read/saw/skimmed a/an .? article/post/thread/tweet/blog
        """,
        "echo": """
            already in/known/noted; per/from/in/read/reread memory md; ^ reminder from memory; as noted before/earlier
        """,
        "speech": "said/says/told_me/words/insisted/was_clear/asked_me",
        "but": "but; in the end; finally; eventually; instead; then; so",
        "command": f"""
            ^ {_AND} {_ACT}/create/delete/remove/find/open/fix/draft/remind/cancel/move/update/try/stop/do_not/change
            can/could/would/will you; i want/need/would_like; make sure
        """,
        "standing": f"""
            always/never/ever; every/each; whenever; any_more/anymore; no more; stop/quit *ing; {_DAYS}; default
            call me
        """,
        "pronoun": """
            ^^ .? .? .? it/them/that/this; ^^ she/he/they/her/his/their/these/those/so/next_time/otherwise/lesson
        """,
        "headless": """
            ^^ is/was/has/likes/loves/hates/prefers/wants/needs/owes/owns
            ^^ takes/works/lives/uses/runs/allergic/birthday/not/can/does/did
            ^^ speaks/eats/drinks/dislikes/age/born/phone/email/port
        """,
    },
    titles={
        "decision": "decision*; decided; agreed; agreement*; resolution*; verdict; choices; adr; conclusion*",
        "preference": """
            preference*; prefs; prefers; likes; dislikes; rule/rules; style; habits; convention*; policy/policies
            principles; guidelines; standing orders/instructions; boundaries; how .? .? likes/works; remember
            correction*; constraints
        """,
        "lesson": """
            lesson*; learned/learnt/learning/learnings; takeaway*; gotcha*; pitfall*; insight*; til; mistakes
            root cause; note to self; what went wrong; next time; tip/tips; caveat*; moral
        """,
        "people": """
            people; person; contacts; relationship*; family; team; friends; who; ^ about; profile; staff; suppliers
        """,
        "setup": """
            setup; set up; infra*; technical; tech; stack; architecture; environment; config*; tools; systems; facts
        """,
        "events": "event*; milestone*; history; timeline; dates; anniversar*; incidents",
        "projects": "project*; work; business; clients; goals; initiatives",
        "open": """
            todo*; to do; question*; idea*; option*; proposal*; maybe; pending; undecided; brainstorm*; draft*
            suggestion*; next steps; action items; follow up*; backlog; tbd; agenda; open/pending decision*
            decision* needed/pending; to decide; no decision*; ^ next/plan/plans $; tomorrow; pros; cons; candidates
        """,
        "routine": """
            heartbeat*; status; health check*; inbox; cron; weather; news; digest; headlines; metrics; stats; tasks
        """,
        "generic": f"""
            note/notes; log/logs; daily/weekly/monthly; morning/afternoon/evening/night/midday/noon/lunch; today; {_DAY}
            misc*; other; general; summary; update*; session; conversation; chat; memory; long term; context; details
            key/important/main/new/active/current/recent/open/ground/standing/final/quick/late/early/more/random/things
            the/a/an/and/of/for/from/to/with/my/our/on/in/at/s; made; outcome*; result*; review; recap; wrap up; end
            day/week; meeting; sync; standup; call; progress; done; completed; highlights; overview; activity; journal
            eod; stuff; {_MONTH}; decision tree*; machine/deep learning; piano/swim*/driving/guitar/music lesson*
            firewall/lint rule*
        """,
    },
    endings={
        "finished": f"""
            ^ done/finished/completed/fixed/resolved/closed/shipped/merged/delivered/sorted; task/ticket closed
            done/finished/completed/complete/resolved/fixed/merged/shipped $; done/completed/finished/resolved on? #
            ✅/✔/☑ $; ✅/✔/☑ .? .? .? {_DID}
        """,
        "debugging": """
            debug/debugging/debugged; troubleshooting; stack trace; traceback
            ^ investigating/bisecting/reproduced/retrying
        """,
        "temporary": "temporary/temporarily; temp/quick/interim fix; workaround; stopgap; hotfix; band aid; for now",
        "open": f"""
            todo; to do/be; pending; open; waiting; blocked; still; yet; almost/nearly/half/partly/partially/mostly
            except; when/once/until/if/unless/after/before; will/must/should/needs/need; remaining/remains; but
            in progress; wip; unfinished/unresolved/incomplete/undone/reopened; permanent*; every/each/daily/weekly
            is/are/get/gets done by; use/run/set/enable; port; failed/failing; ❌; get/have/want/wants .. done
            fixed rate/price/fee/term/cost/ip; debug log*/mode/flag/build*/output/level; {_BE} fixed/closed
            temporary file*/folder*/director*/staff/address/worker*; closed on/at/from/for/{_DAYS}
        """,
    },
    months=_MONTH.replace("/", " ") + " jan feb mar apr jun jul aug sep sept oct nov dec",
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
    times=" ".join(_WEEKDAYS)
    + f" {_MONTH.replace('/', ' ')} every daily weekly monthly yearly nightly morning afternoon"
    " evening night day week month year weekday weekend noon",
    opposites="""
        always only must may should can all some before after over under more less min max minimum maximum up down
        enable disable allow forbid deny block like dislike love hate open close start increase decrease raise lower
        high low left right first last early late hot cold accept reject approve include exclude public private buy sell
        true false yes safe unsafe add remove keep drop pass fail required optional long short above below lock unlock
    """,
    suffixes="ing ies ied es ed s e y",
    synonyms={
        **{day + "s": "every " + day for day in _WEEKDAYS},
        "each": "every",
        "ran": "run",
        "kept": "keep",
        "sent": "send",
        "paid": "pay",
        "goes": "go",
        "using": "use",
        "used": "use",
        "uses": "use",
        "chosen": "choose",
        "chose": "choose",
        "owes": "owe",
        "owed": "owe",
    },
)
