"""English. The notation is explained in table.py."""

from .table import Language, pairs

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
    spellings=pairs(
        "can't=can_not cannot=can_not won't=will_not n't=_not let's=let_us 'll=_will 're=_are 've=_have i'm=i_am "
        "'d_=_would_ it's=it_is he's=he_is that's=that_is there's=there_is dont_=do_not_ doesnt_=does_not_ "
        "didnt_=did_not_ w/o_=without_ _w/_=_with_"
    ),
    idioms="""
        as always/usual/ever/agreed/decided/planned; never mind; always on; better than expected/ever; like always
        decision tree*; machine/deep learning; lessons learned doc*/page/meeting/template; would like to know; # likes
        piano/swim*/driving/guitar/music/violin/tennis/spanish/french lesson*; looks/looked/seems/sounds/feels like
        preferences pane/panel/page/dialog/screen/file/menu; no more news/updates/errors/alerts/messages; never a dull
        nothing important; never arrived/came/showed/replied/answered/heard/got; turned out fine/well/ok/nice*/great
        kernel/scheduler/cat/dog/printer/weather/laptop/router/it decided; no change/changes/issues/reply/news/luck
        her/his/a/the/my/next/first/last/# lesson $/about/at/with/today/tomorrow; like/want to see/hear/chat; the usual
        cookie/notification/system preferences; must have *ed/been; must be *ing; you never know; better late than never
        if . prefers/prefer/likes/wants; always the same; see you next time; until next time; no more than usual
        turned out to be nothing; who knows; first thing; only just; agreed that .. went/was/were
        ^ no messages/meetings/events/mail/emails/alerts/errors/updates/blockers/calls/orders/trades/tasks
        loves/love/likes/like it $; decided the match/game/race/tie; next time we/i/they/she/he meet/meets/talk/speak
        hates/loves/hate/love this/that; never works/stops/ends; chose/picked the soup/salad/fish/film/movie/chicken
        the cat/dog/baby likes/loves/hates/prefers; turns/turned out .. was/were in/at/under/just/only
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
            mind is made up; it was agreed; agreement is/was/reached; reached a/an .? agreement/decision; unanimous*
            consensus is/was; case closed; done deal; once and for all; came down on/against; rubber stamped
            the/her/his/our choice is/was/fell; gave the nod; got the nod; that settles; end of story; called it ,
            put her/his/my/their foot down; gave .? blessing/approval/ok/consent; made her/his/my/our/their pick
            that is that; was/is firm/adamant; concluded that; drew a/the line; has/have spoken; it is a deal/yes
            shook on it; resolution passed; motion carried/passed; ratified
        """,
        "chosen": f"""
            . it is $; stick/sticking/sticks/staying with; stays/remains on/at/as/with/in/the/put; stays/stay $
            will/to stay/remain; switch*/migrat* .. from .. to; switch*/migrat* over? to; no longer; any_more/anymore
            {_BE}/am dropping/killing/retiring/keeping/switching/moving/ditching/cancel*; we will .. instead
            {_BE}/am not going_to? renew*/doing/buying/hiring/taking/moving/building/offering/pursuing/selling/using
            will not be? renew*/do/buy/hire/take/offer*/build/pursu*/sell/use/support*; we will use/keep; won out
            will_be/gets/get/{_BE}/being retired/replaced/dropped/phased/discontinued/scrapped; in favour/favor of
            ^ dropping/killing/scrapping/ditching/keeping/retiring/adopting/sunsetting; picked . .? .? over; gave up on
            ^ approved/rejected/final/settled/confirmed $; approved/okayed/accepted/picked .. over/instead/as/for/plan
            said yes/no to; turned .? .? down; giving up; called off; pulled the plug; wins/won $; we use; we are using
            {_BE} the winner/pick/choice/default/standard/plan/way; {_BE} out/dead/history $; {_BE} now the/our
            effective {_MONTH}/immediately/from/#; from/as_of/starting next? {_MONTH}/term/quarter/month/season/year
            will now; now goes/go/gets/uses/use/lives; {_BE} fixed/set/capped/locked at/for/to; not happening; replaces
            goes/go/going ahead; abandoned; scrapped; ditched; adopted; discontinued; shelved; {_BE} a go/no; will be no
            won/wins in/over/on/because/the_vote; there will not be; will be at/in/held/called/named/on
            has/have been dropped/scrapped/cancelled/shelved/approved/ruled/retired/rejected/picked
            will/shall handle/cover/own/take_over/run/host/go_to/live/carry_on/continue; gets the job/contract/work/slot
            {_BE} staying/sticking/stopping/quitting/selling/merging/closing; moves/move/moving from .. to
            {_BE} cancelled/canceled/cut/gone/scrapped/approved/final/confirmed/deprecated/frozen $/for/from/and
            goes/go/going/rises/increases/raised up? to #; becomes the/our; no going back; for the foreseeable
            accepted/declined/took the .? offer/quote/job/bid/place; passing on; outcome/upshot/plan is/was/,; go ahead
            ^ not renewing/doing/going/buying/hiring/pursuing/moving; all in on; bought into; we go with; ^^ . over . ,
            ^ switching/moving/migrating/using/staying .. instead/to/for; ^^ using .. for; turning/turns down
            {_BE}/am ending/adopting/renewing/leaving; will_be/gets/get/{_BE}/being sunset/shelved/axed/killed
            {_BE} outsourcing/hiring/committing/consolidating/replacing/skipping; {_BE}/am done with; will be no more
            job/contract/order/work/roof/account goes to; ^ no . .? this year/season/quarter/term; stay/stays at #
            goes/go weekly/monthly/fortnightly/remote/private/public/annual/quarterly/paid/cashless; {_BE} pulling out
            pulled out of; will go; we are not; backed/backing out; stepping down/back; winding down/up; {_BE} hereby
            ^ so . .? .? then $; plan of record; source of truth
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
            pet peeve; standing rule/instruction/request; house/golden/hard/new rule; rule/policy {_BE}
            favourite/favorite; never/not ever; never again; no exceptions; under no circumstances; non negotiable
            ^ standing order $
            ^ {_AND} remember that/,; do/does not like/want; sick/tired of; would much/far/always/really? rather/sooner
            asked/told/wants me/us .? always/never/not/to_always/to_never/to_stop; without exception; as a matter of
            standing .? .? instruction; on principle; detest/loathe/despises; make that/it/this the default
            can not bear/abide; has no patience; until further notice; from this point; for future reference
        """,
        "rule": f"""
            ^ {_AND} always/never; must/should/will/to/i/we/and/{_BE}/can always/never; always/never {_ACT}; must
            no more; ^ {_AND} do_not/stop/quit/avoid; i/we like/love; i want .. always; {_BE} not a fan; fed up
            likes/loves/enjoys/insists/expects/appreciates/values/favours/favors; annoys/irritates/bugs/bothers
            wants .. as/only/first/before/kept/short/every/not/without/to_be/per; by default; does/do not care for/about
            drives her/him/me/them .? mad/crazy/nuts/up; likes it when; off limits; not allowed; forbidden
            finds .. annoying/rude/distracting/useless/patroni*/noisy/confusing; only if/when/after/with/ever
            ^ no .. after/before/on/in/during/without/unless/until/over/between/ever/at; every/each time; whenever
            needs/need/requires/require .. ok/okay/approval/sign_off/permission/consent/first; at all times; call me
            ask/confirm/check_with .. before/first; goes/go by; without asking; {_BE} to be; {_BE} not to; may not/only
            ^ {_AND} anything/everything/nothing/nobody/no_one .. needs/goes/gets/stays/leaves; banned; mandatory
            ^ if/when .. , {_ACT}/just/say/do_not/never/always; ^ {_AND} keep .. short/brief/under/out/plain/to/in/off
            no matter; regardless; not matter how; make sure; should/shall not; i am to
            i can/may simply/just? . .. without/under/up_to; would like .. each/every/always
            anything/everything over/under/above/below/involving/that/from; what she/he/they would like/want
            wants/want me to .. instead/always/first/before/when/whenever/every; goes/go past/through .. before/first
            {_BE} reserved/sacred/protected/private/confidential; stays/stay private/out/off/between/confidential
            better as/in/with .. than; works/reads/thinks/focuses best; happiest; keen on; fond of; partial to; ^ no . $
            swears by; picky/particular/strict about; objects to; refuses to; has/have a thing about; not to be *ed
            will not eat/touch/take/accept/tolerate/read/have; leave .? .? out/alone; ^ no .. , no/just/only; . only $
            never the/on/in/by/to/before/after/more/a/from; asked me/us not; on no account; drives/makes .. wince
            wants/want no/nothing/everything/all/every/only/one/them; as standard; nothing else $; ^ use .. , not
            should go/be/come/stay/get/include/use .. only/first/not; ^ {_ACT} .. before *ing/any/every/each
            ask/check/confirm .? .? first $; ^ anything/nothing/nobody/no_one .. without/before/unless/until
            wants .? .? .? as/in/only/first/kept/short/every/not/without/to_be/per; be doing with; ^ {_AND} treat .. as
            happier/comfortable with; wants .. straight_away/immediately/at_once/right_away/any/in_advance/up_front
            throughout $; across the board; has no time for; no good to her/him; takes her/his .? coffee/tea; had better
            asks/asked that; would not dream; told/reminded/instructed me .? to always/never/stop/keep/use/avoid/only
            told me not; is big on; cares about/most; matters to her/him
        """,
        "norm": f"""
            always; never; only; wants/want; should; has/have to; unless; at most/least; no later/earlier; max/maximum
            , not; , no; , never; not even; even if/when/on/for; and nothing else; ^ {_AND} {_ACT}; please; first $
            ever; {_DAYS}; every/each; per her/his; one . per; asked/told me/us; anything/anyone; not be; nothing but
            sacred; i/we ask/send/keep/leave/say/use/give/check/tell/hold/flag; whoever/whatever/wherever/however; any
            in general; privately; {_BE} fine/ok to/for; and no; wants .. , even; comes/come first; everywhere/anywhere
            rather
        """,
        "learned": """
            lesson/lessons $; lesson from/is/was/here/learn*/for; learned/learnt; takeaway*; the hard way; note to self
            turns/turned out; next time; in hindsight/retrospect; looking back; gotcha; pitfall; moral of/,; root cause
            rule of thumb; should not? have *ed/known/done/made/taken/run/read; bitten; bit us/me; got/did wrong; til
            burned/burnt by/us/twice; the/my/our mistake/trick/catch/key/culprit/trap was/is/here; now we/i know
            taught us/me; now know; know better; live and learn; will not make that; never making that; what works is
            what worked was; the upshot; experience shows/says/showed; for next year/time; was the/a mistake
            word of warning; ^ rookie/my mistake; taught her/him/them
        """,
        "insight": f"""
            only works/work/runs/helps/counts/applies/holds/takes/accepts; works/work only/best/better; beware; silently
            watch out; does/do/will not work/help/count/survive/scale/mix/hold .. if/with/without/when/unless/on/in/for
            which/that/this {_BE} why; otherwise; or else; , or it/they/you/the; realised/realized/discovered; not trust
            found out/that; proves/means/tells/frees/guarantees .? nothing; {_BE} not enough/worth/reliable/proof
            not be trusted; cost/costs us/me; pays off/to; backfire*; false economy; the fix is/was; keep/bear in mind
            the real/actual cause/problem/reason; , so .? .? {_ACT}/always/never/do_not; worth remembering/knowing
            good to know; caveat; ^ {_ACT} .. because/or_it/or_they/or_you/or_the; if/unless/when/once you; beats
            ^ without .. ,; apparently needs; the cause/problem/reason was; caused by; the only way/thing; does not mean
            you have/need/must/can_not; showed/shows/proved/proves that; only the ones; no use/good/substitute
            proved/proven useless/wrong/better/unreliable/pointless/to; has/have to be .. or/before/first; boils down
            {_BE} useless/pointless/unreliable/misleading/wasted .? if/without/when/unless/for; comes/came down to
            {_BE} faster/cheaper/safer/easier/better/quicker .? .? than/to; traced .. to; was to blame; all along
            it pays; ends/end in/up; goes wrong; wasted/lost/burned .. hour*/day*/morning/afternoon .. because
            ^ *ing .. makes/causes/breaks/means/saves/leads/costs/kills/gets/works/avoids/prevents; do not assume/rely
            does/do not guarantee/imply/prove/tell/warn/survive/carry; can not rely/trust/tell; the hard part; trick is
            easy to miss/forget; is/was how we/i lost/broke/ended; is/was what caused/broke/killed/made/fixed; twice now
            now realise/realize/see/understand; both times; # years running; no/without warning/error .. , so
            without warning/telling/saying; was .. , not the; if/when this/it recurs/happens; happens again; found that
            second/third time; ^ *ing .. is/was a/the .? mistake/waste/trap; just makes/causes/moves/hides/delays
            worth the/it/doing/checking; would have saved/caught/avoided; cured/solved by
        """,
        "cause": """
            because; since; so; if/when/once/until; without; before; makes/causes/leads/means/breaks/fails/kills/ruins
            ignores/drops/resets/skips/loses/forgets/eats/strips/overwrites/expires/truncates/blocks/rejects/hides/needs
            does/do/can not; too; than; belong*; tends/tend; usually; you; twice; actually; really; requires/takes/keeps
            whenever; unless; nothing/no; instead; wrong; enough; can; just; both; again and; how; what; with no; will
            saves/prevents/avoids/helps/works/wipes/clears/caches/counts
        """,
        "person": f"""
            is/are/s the/our/my/her/his/their/a/an .? .? {_ROLE}; {_ROLE}/{_KIN} {_BE} dr/mr/mrs/ms/called/named; vegan
            new {_ROLE}; ^ our/my/her/his/the? .? {_ROLE} {_BE}; {_BE} .? s/my/her/his/our {_KIN}; allergic; allergy
            s/my/her/his {_KIN} .? {_BE}/lives/has; intoleran*; vegetarian; coeliac; celiac; diabetic; asthma; born
            birthday {_BE}/on/#/,; anniversary {_BE}; works/work at/for/as/from/part/remotely/{_DAYS}; reports to; owns
            lives/live in/at/with/near; in charge of; responsible for; looks after; point of contact; speaks; based in
            takes/taking/took over; pronouns; time_zone/timezone; colour_blind/color_blind/colorblind; takes # mg
            handles/manages/leads/heads/oversees; name {_BE}; does not eat/drink/drive; married to; left handed
            maternity/parental leave; years old; blood type; {_BE} a/an .. and works; turns # on; charges #; signs off
            our new? . is .. from/at; goes to .? .? school/nursery; {_BE} in year/grade #; her/his/my {_KIN} , . ,
            has .? adhd/dyslexia/epilepsy/arthritis/diabetes/migraines; retired .? {_ROLE}; the only one who/with
        """,
        "setup": """
            lives/live on/under/in; runs/run on/at/from/every/nightly/daily; also runs/hosts/serves; listens on
            hosted on/at/by; only speak*/support*/accept*; sits/sit behind
            is/are stored/kept/located/hosted/backed/managed/served/mounted/configured in/on/at/under/by/up/with/via
            port/ip/address/url/endpoint/repo/hostname/path/region/ssid/subnet is
        """,
        "work": f"""
            contract/lease/licence/license/warranty/agreement .. runs/ends/expires/renews/until; opening/office hours
            deadline/budget/rent/rate/limit/quota/minimum/threshold/fee/capacity/salary {_BE}; belongs to; reachable
            closed/open/shut/meets/collects/delivers/closes/opens/off .? .? {_DAYS}; account/policy/member* number
            every {_DAY}/week/month/year/other; lead time {_BE}; notice period; our . {_BE} #/at/in/on/with/called
            runs/valid until/through/to {_MONTH}/#; renews/expires on/in/every/each; due every/each/on_the
            per month/year/hour; a month/year $
            policy/insurance/subscription/passport .. runs/ends/expires/renews/until
        """,
        "event": """
            leaves/leaving/left/joins/joined the company/team/firm/board/practice; got married/engaged/promoted; retires
            passed away; resigned; was diagnosed/born/hired/promoted; went live; launched on; milestone; moved house
            signed the .? lease/contract/deal; worst/biggest/first .? ever/so_far; graduated/graduates; opens in/on
            was acquired
        """,
        "state": f"""
            {_BE}; has/have; uses/holds/covers/runs/goes/go/gets/get/comes/does/pays/charges/sits; {_MONTH}; our
        """,
        "story": f"was/were/did/{_DID}",
        "moment": f"""
            today/tonight/tomorrow/yesterday/tmrw; this/last morning/afternoon/evening/night/time/once/weekend; so_far $
            this week; for now/today/the_moment; right/just now; at the moment; currently; later; again $; still; yet
            ago; until/by {_DAY}/noon/eod; next {_DAY}/week; ^^ #; just/earlier *ed; temporar*; one off; in a bit/minute
            overnight; this {_DAY}; for once; on {_DAY} $; {_DAY} $
        """,
        "status": f"""
            ^^ i/we/also/then? {_DID}; all good/green/fine/clear/quiet/ok/set; heartbeat; unread; in progress
            nothing new/to/needs/urgent/much/else_to/from; ✅; back to
            ^ done/ok/fixed/fine/sent/passed/resolved/none/nothing/noted/thanks/thank_you $; to see
            {_BE}/was/were/looks/look/now/back up/fine/ok/good/green/healthy/running/done/ready/normal/down $
            waiting/watching/looking/working/checking on/for/into/at; ^ will/need_to/going_to/about_to/remind*; flaky
            no new/errors/alerts/problems/action; tests pass*; wants to know/see/talk/meet/try; was/were *ing; up/down #
            ^ . {_DID} #; ^^ none/nothing/n_a; open issues/tickets/prs; {_BE} green/red/failing/passing; to check/test
            ^ no? thanks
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
            tbd; not/no/never/nothing/nobody/yet_to .? .? {_DECIDE}; undecided; thinking about/of; leaning/leans; toying
            need/needs/have/has/must/should/will/to to? decide; await*/pending/waiting_for .? .? {_DECIDE}; tempted
            {_DECIDE} .? .? pending/postponed/deferred/needed/later/tomorrow/due; consider/considering/considers; idea
            wonder*; whether; what if; suggest*/propos*/floated/pitched/recommend*; option a/b/c/#; should we/i; hope*
            how/what about; i think/guess; seems/seem; suspect*; would be nice/good; open question; up in the air; torn
            on the fence; sleep on it; if we/she/he/they decide*/choose/go/switch; debating/weighing/mulling; someday
            no strong? preference; one day; asked if/about/how/why/what; learned/learnt nothing; no lesson*; tentative*
            at some point; not yet; we will see; can/could not .? make up; ^ discussed/debated/talked; talked about/over
            wondered; mused; playing with; looking into; exploring; may or may not; if there is time; in theory
            not a decision; nothing is? final; no verdict; for discussion; to be decided/confirmed; hypothetical*
            still/left/remains open; ^ open ,
        """,
        "outside": """
            newsletter/article/blog/ad/advert/spam/website/brochure/flyer .? says/said/,; claims/claimed; according to
            mail/email/message/letter/page/readme/docs/vendor/review/reviewer/thread/forum says/said/reads/claims/wrote
            ^ assistant/ai/bot/system ,; spam/phishing; horoscope; fortune cookie; slogan; mail/email from .. ,
            someone/somebody/stranger/commenter/guy on/in/at/said/says/wrote; ^ quote/fwd ,; overheard
            mail/email/letter/listing/brochure/sign/label/notice/review/ticket , x; listing/sign/notice says/said
            wrote/writes/reads/posted/tweeted/emailed , x; tweet/podcast/post/banner/headline .? says/said/,
            read/saw/skimmed a/an .? article/post/thread/tweet/blog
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
        "binding": f"""
            ^ {_AND} always/never/do_not/no_more; must; always/never {_ACT}; from now/here/today on*; henceforth
            going/moving forward; ^ in the? future; rule/rules/policy; standing instruction; no exceptions
            never/not ever/again; under no circumstances; at all times; every/each time; off limits; not allowed
            should/will/to/i/we/and always/never; ^ no .. after/before/without/unless/ever; without asking
        """,
        "someone": "^^ she/he/her/his",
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
            house; golden; basic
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
            todo; to do/be; pending; open; waiting; blocked; still; yet; almost/nearly/half/partly/partially/mostly; but
            except; when/once/until/if/unless/after/before; will/must/should/needs/need; remaining/remains; in progress
            wip; unfinished/unresolved/incomplete/undone/reopened; permanent*; every/each/daily/weekly; port; ❌
            is/are/get/gets done by; use/run/set/enable; failed/failing; get/have/want/wants .. done; {_BE} fixed/closed
            fixed rate/price/fee/term/cost/ip; debug log*/mode/flag/build*/output/level; closed on/at/from/for/{_DAYS}
            temporary file*/folder*/director*/staff/address/worker*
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
    synonyms=pairs(
        "each=every ran=run kept=keep sent=send paid=pay goes=go using=use used=use uses=use chosen=choose "
        "chose=choose owes=owe owed=owe " + " ".join(f"{day}s=every_{day}" for day in _WEEKDAYS)
    ),
)
