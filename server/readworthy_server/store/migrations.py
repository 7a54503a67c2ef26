"""The schema, as migrations. A released migration never changes; add another below it.

Times are Unix seconds. `thread`, `comment`, `reader` and `tip` are row ids, while `thread_id`, `comment_id` and
`parent_id` are the site's own. Probabilities are JSON lists with one entry an option, [no, yes] for a yes/no question.
"""

from sqlite_utils import Database, Migrations

migrations = Migrations("readworthy")


@migrations()
def create_readers(db: Database) -> None:
    db.executescript("""
        create table readers (
            id integer primary key autoincrement,
            role text not null check (role in ('reader', 'admin', 'imported')),
            name text not null,
            site text,  -- where an imported reader's name belongs
            token_hash text unique,
            pseudonym text not null unique default ('reader-' || lower(hex(randomblob(8)))),  -- for exports
            created_at real not null,
            banned_at real
        );
        create unique index imported_readers on readers (site, name) where role = 'imported';
        create table passes (  -- short-lived secrets
            hash text primary key,
            kind text not null check (kind in ('invitation', 'sign-in', 'session')),
            name text not null default '',
            reader integer references readers on delete cascade,
            expires_at real not null
        );
    """)


@migrations()
def create_threads(db: Database) -> None:
    db.executescript("""
        create table threads (
            id integer primary key autoincrement,
            site text not null,
            thread_id text not null,
            url text,
            title text,
            time real,
            imported integer not null default 0,
            seen_at real not null,
            text text,
            unique (site, thread_id)
        );
        create index threads_by_age on threads (seen_at);
        create table comments (  -- a row pools evidence: small edits share it, a rewrite gets another
            id integer primary key autoincrement,
            thread integer not null references threads on delete cascade,
            comment_id text not null,
            text_hash integer not null,
            parent_id text,
            author text,
            by_op integer,
            time real,
            imported integer not null default 0,
            likes integer,  -- final, imported counts; those seen on pages are in vote_reports
            dislikes integer,
            rating real,  -- an imported mean of `raters` ratings
            raters integer,
            editor_pick integer,
            varies integer not null default 0,  -- pages have shown other wordings, so readers are not sent this one
            text text not null,
            unique (thread, comment_id, text_hash)
        );
        create trigger reworded after update of text on comments when old.text != new.text begin
            update comments set varies = 1 where id = new.id;
        end;
        create table snapshots (  -- what one page sent; nothing here names the reader
            id integer primary key autoincrement,
            key_hash text not null unique,
            thread integer not null references threads on delete cascade,
            size integer not null,
            seen_at real not null,
            queued_at real,  -- null once scored
            wanted_model text not null,
            model text  -- the version that gave the scores: the starter, if the wanted one was damaged
        );
        create index snapshots_by_thread on snapshots (thread);
        create index snapshots_by_age on snapshots (seen_at);
        create index pending_snapshots on snapshots (queued_at) where queued_at is not null;
        create table snapshot_members (
            snapshot integer primary key references snapshots on delete cascade,
            members blob not null  -- JSON: the site's comment id to the comment's row
        );
        create table snapshot_pages (
            snapshot integer primary key references snapshots on delete cascade,
            page blob not null  -- JSON: a Thread
        );
        create table snapshot_scores (
            snapshot integer primary key references snapshot_pages on delete cascade,
            scores blob not null  -- JSON: a list of Score
        );
    """)


@migrations()
def create_evidence(db: Database) -> None:
    db.executescript("""
        create table vote_reports (  -- site votes that a reader's page showed at least a day after posting
            comment integer not null references comments on delete cascade,
            reader integer not null references readers on delete cascade,
            likes integer,
            dislikes integer,
            primary key (comment, reader)
        ) without rowid;
        create index vote_reports_by_reader on vote_reports (reader);
        create table witnesses (  -- the comments on the page where a reader rated or forecast
            comment integer not null references comments on delete cascade,
            reader integer not null references readers on delete cascade,
            primary key (comment, reader)
        ) without rowid;
        create index witnesses_by_reader on witnesses (reader);
        create table questions (
            thread integer primary key references threads on delete cascade,
            title text not null,
            text text,
            options text,  -- JSON list of names; null for yes/no
            fold_group text,
            opened real,
            closed real,
            resolved real,
            outcome text,  -- probabilities: one of them 1, unless a market resolved to its price
            annulled integer not null default 0,
            market text  -- 'manifold:SLUG' when it is refreshed from there
        );
        create table tips (
            id integer primary key autoincrement,
            comment integer not null references comments on delete cascade,
            reader integer not null references readers on delete cascade,
            chance real not null,  -- of this comment being the one drawn
            time real not null
        );
        create index tips_by_comment on tips (comment, reader);
        create index tips_by_reader on tips (reader);
        create table ratings (
            comment integer not null references comments on delete cascade,
            reader integer not null references readers on delete cascade,
            stars integer not null check (stars between 1 and 5),
            time real,
            tip integer,
            primary key (comment, reader)
        ) without rowid;
        create index ratings_by_reader on ratings (reader);
        create table forecasts (
            id integer primary key,
            thread integer not null references threads on delete cascade,
            reader integer references readers on delete cascade,  -- null for an anonymous imported trade
            time real not null,
            received_at real,  -- by the server's clock, so that nobody can backdate; null when imported
            probabilities text not null,
            previous text,  -- where the source states what it moved from, as a market does
            comment integer references comments on delete set null,  -- made from this comment
            tip integer,
            import_key integer  -- makes importing idempotent
        );
        create unique index forecasts_by_thread on forecasts (thread, import_key);
        create index forecasts_by_reader on forecasts (reader, thread);
        create index forecasts_by_comment on forecasts (comment) where comment is not null;
        create table readings (  -- comments read together share reader, time and import_key
            id integer primary key,
            comment integer not null references comments on delete cascade,
            reader integer not null references readers on delete cascade,
            time real,
            before text,  -- imported probabilities; otherwise they follow from the reader's forecasts
            after text,
            tip integer,
            import_key integer
        );
        create unique index readings_by_comment on readings (comment, reader, import_key);
        create index readings_by_reader on readings (reader);
        create table events (  -- ids already applied, so that a resent event counts once
            reader integer not null references readers on delete cascade,
            id text not null,
            primary key (reader, id)
        ) without rowid;
    """)


@migrations()
def create_operations(db: Database) -> None:
    db.executescript("""
        create table jobs (
            id integer primary key autoincrement,
            state text not null check (state in ('waiting', 'running', 'done', 'failed')),
            stage text not null default '',
            progress real not null default 0,
            attempts integer not null default 0,
            evidence integer,  -- the evidence counter when it started
            created_at real not null,
            finished_at real,
            report text,  -- JSON: verdicts by site
            error text
        );
        create table promotions (  -- a site serves its latest that was not rolled back, or else the starter model
            id integer primary key autoincrement,
            site text not null,
            version text not null,
            job integer references jobs,
            report text not null,  -- JSON: the site's verdicts
            created_at real not null,
            rolled_back_at real
        );
        create index promotions_by_site on promotions (site, id);
        create table workers (name text primary key, role text not null, seen_at real not null);
        create table counters (name text primary key, value integer not null);
    """)


@migrations()
def create_reports(db: Database) -> None:
    db.executescript("""
        create table reports (  -- the dashboard's whole-corpus results; they quote comments, so deletion clears them
            task text not null,
            site text not null,  -- empty for all sites
            created_at real not null,
            stamp text not null,  -- the state of the data that it was made from
            body blob not null,  -- JSON
            primary key (task, site)
        );
        create index threads_by_site on threads (site);
        create index paired_readers on readers (id) where role != 'imported';
        create index unsettled_questions on questions (thread, closed) where outcome is null and not annulled;
        create index settled_questions on questions (thread) where not (outcome is null and not annulled);
    """)
