//! The English words by which the grammar tells a command from a remark.

/// Verbs that open a request for work.
pub(super) const WORK_VERBS: &str = "\
    adapt add address adjust align analyse analyze annotate apply assemble audit automate \
    backfill backport benchmark bootstrap break bring build bump bundle cache carry change chase \
    check clean cleanup clear close code collapse combine commit compile complete configure \
    connect consolidate containerize continue convert copy correct cover create cut debug \
    decouple dedupe deduplicate delete deploy deprecate design develop diagnose do dockerize \
    document draft drive drop eliminate embed enforce ensure expand expose extend extract figure \
    fill find finish fix flesh fold format generate get go green grind handle harden help hook hunt \
    implement improve increase inline install instrument integrate internationalize introduce \
    investigate isolate iterate keep kill land lint localise localize loop lower make merge \
    migrate modernise modernize modify move normalize optimise optimize organize overhaul \
    parallelize parse patch plan polish port prepare process produce profile prototype prune \
    publish pull purge push put raise rebase rebuild redesign redo reduce refactor reformat \
    regenerate reimplement release remove rename reorganize repair replace reproduce rerun \
    research resolve restore restructure retry revert review revise rework rewrite rip roll run \
    scaffold scan secure separate set setup ship shrink simplify solve sort speed spin split \
    squash stabilise stabilize stand standardize streamline strip support swap sweep switch sync \
    tackle take test tidy tighten track transform translate triage trim tune turn type unify \
    untangle update upgrade validate verify wire work wrap write";

/// Verbs that open a request for words, or that relate two things. What follows their "in" or
/// "with" is a topic, not a way of working.
pub(super) const TOPIC_VERBS: &str = "\
    ask check compare define describe discuss document explain find grep list look read research \
    search show summarise summarize talk tell reproduce support test verify benchmark profile";

/// Verbs that ask for something to be made or carried out as a whole.
pub(super) const BUILDING_VERBS: &str = "\
    build complete continue create develop do finish generate handle implement make migrate port \
    proceed prototype rebuild refactor rewrite scaffold set ship take write";

pub(super) const PREPOSITIONS: &str = "\
    about above against along among around behind below between from inside into near onto outside \
    than toward under unlike upon with within both either";

/// Verbs whose "with" names a thing or a person.
pub(super) const WITH_VERBS: &str = "\
    align combine connect integrate merge pair prefix replace share swap sync tag work review \
    start";

/// What may come before a command without changing it.
#[rustfmt::skip]
pub(super) const FILLERS: &[&str] = &[
    "please", "pls", "plz", "kindly", "ok", "okay", "alright", "right", "hey", "yes", "yeah",
    "sure", "good", "great", "thanks", "now", "just", "so", "then", "and", "also", "next", "first",
    "actually", "wait", "oh", "let's", "lets", "let us", "go ahead and", "i want you to",
    "i need you to", "i'd like you to", "i would like you to", "can you",
    "could you", "would you", "will you", "time to",
];

/// What switches a mode on.
#[rustfmt::skip]
pub(super) const ACTIVATIONS: &[&str] = &[
    "use", "run", "start", "activate", "enable", "launch", "invoke", "engage", "begin", "trigger",
    "restart", "resume", "enter", "try", "go", "do", "execute", "kick off", "turn on", "switch on",
    "switch to", "switch into", "go into", "fire up", "spin up", "start up",
];

/// Words that make a subject of what stands before them: "ralph keeps looping".
pub(super) const FINITE_VERBS: &str = "\
    is are was were isn't aren't wasn't weren't has have had hasn't haven't does doesn't did \
    didn't can can't cannot could couldn't will won't would wouldn't should shouldn't must may \
    might seems seem looks sounds keeps kept needs means stands works worked fails failed \
    crashes crashed broke breaks stops stopped hangs hung runs ran takes took uses gets got goes \
    went says said wrote wants wanted asked told thinks ignores ignored throws threw returns \
    returned exits exited starts started ends ended finished loops looped costs lets makes made \
    gives gave shows showed prints printed causes caused never always still sucks rocks feels \
    felt found left sent lost ate built spent overwrote rewrote undid forgot saw read hit vs \
    versus";

/// Words after which a new clause begins, so that a finite verb no longer concerns the name.
pub(super) const SUBORDINATORS: &str = "\
    so that which who whose when whenever where while until till because since if unless once \
    after before as what why how whether whatever sure everything anything i we you it they";

/// Words that begin a noun phrase, which shows the word before them to be a verb.
pub(super) const DETERMINERS: &str = "\
    the a an all every each any this these those my our your its it me us them both everything \
    some up out through";

pub(super) const QUESTION_WORDS: &str = "\
    what what's whats why how how's when where who which is are was were does did can could should \
    would will isn't doesn't any anyone";

pub(super) const NEGATIONS: &str = "\
    not no never don't dont without avoid stop skip neither nor cannot can't shouldn't won't \
    instead rather except disable";

/// Words that make a condition, a purpose or reported speech of the clause after them.
pub(super) const FRAMES: &str = "\
    if when whenever unless once after before while to that which who should must can could would \
    will may might say says said told tells wrote reads asks asked suggests suggested like example \
    e.g usually normally sometimes often always typically yesterday tomorrow later";

/// What may follow the name in "use ralph …".
pub(super) const AFTER_ACTIVATION: &str = "\
    to on for and then until till with here now please over across against so this through again \
    thanks while";

/// Nouns which show that the name is only a piece of text: "use ralph for the username".
pub(super) const TEXT_NOUNS: &str = "\
    name names username hostname password label title word term string text value default flag \
    option setting key prefix suffix alias keyword keywords placeholder example variable user \
    branch called named";

/// Nouns after which "on autopilot" or "in ralph mode" says what they are about, or where they occur.
pub(super) const TOPIC_NOUNS: &str = "\
    post article essay docs documentation section chapter report paper notes guide tutorial \
    readme paragraph information info details crash crashes hang freeze behaviour behavior run \
    runs running work works working only available enabled disabled shown used stuck";

/// How a program's complaint or a setting's value begins after "name:".
#[rustfmt::skip]
pub(super) const NOT_TASKS: &[&str] = &[
    "command not found", "not found", "no such", "permission denied", "error :", "warning :",
    "fatal", "failed", "cannot", "can't", "could not", "unable", "unknown", "unrecognized",
    "invalid", "usage", "line", "true", "false", "null", "none", "off", "enabled", "disabled",
    "started", "starting", "stopped", "finished", "completed", "iteration", "hi", "hello", "hey",
    "thanks", "lgtm", "i think", "i agree", "i'll", "sounds", "looks", "yes", "no ,",
];
