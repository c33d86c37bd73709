-- A backup has the time `backed_up` until it is told of the payments made since, and `reuses_ids`
-- until its ids have been moved past those that the original may have given out.
ALTER TABLE campaign ADD COLUMN backed_up REAL;
ALTER TABLE campaign ADD COLUMN reuses_ids INTEGER NOT NULL DEFAULT 0;

-- The answer to a known-answer question, for when the rewrite or its review is gone.
ALTER TABLE tasks ADD COLUMN expected INTEGER;
UPDATE tasks SET expected = (SELECT good FROM labels WHERE submission = about) WHERE known;
CREATE INDEX tasks_known ON tasks (worker) WHERE known;

-- The browsers that a worker has used, each as a hash of its cookie.
CREATE TABLE browsers (
    worker INTEGER NOT NULL REFERENCES workers,
    browser TEXT NOT NULL,
    PRIMARY KEY (worker, browser)
) WITHOUT ROWID;
CREATE INDEX browsers_shared ON browsers (browser);
INSERT INTO browsers SELECT id, name FROM workers WHERE platform = 'link' AND name IS NOT NULL;

-- What the thresholds need of an audit whose rewrite was erased. Nothing here leads to a worker.
CREATE TABLE erased_audits (
    judge TEXT, score REAL, good INTEGER NOT NULL, flagged INTEGER NOT NULL, call TEXT
);

-- All that was earned, withheld and paid: see pay/ledger.py. `task` outlives an erased task.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    sitting INTEGER NOT NULL REFERENCES sittings,
    kind TEXT NOT NULL CHECK (kind IN (
        'earned', 'withheld', 'released', 'completed',
        'rejected', 'reinstated', 'approved', 'voided', 'paid'
    )),
    task INTEGER,
    amount INTEGER NOT NULL CHECK (amount >= 0),
    made REAL
);
CREATE INDEX ledger_of_sitting ON ledger (sitting);
CREATE TRIGGER ledger_not_changed BEFORE UPDATE ON ledger BEGIN
    SELECT raise(ABORT, 'the ledger is append-only');
END;
CREATE TRIGGER ledger_not_deleted BEFORE DELETE ON ledger BEGIN
    SELECT raise(ABORT, 'the ledger is append-only');
END;

-- Rows of receipts whose sittings a restored backup lacks. That money is spent all the same.
CREATE TABLE lost_sittings (
    key TEXT PRIMARY KEY,
    approved INTEGER NOT NULL,
    bonus_paid INTEGER NOT NULL,
    cost INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL
);

INSERT INTO ledger (sitting, kind, task, amount)
SELECT sitting, 'earned', id, pay FROM tasks WHERE state = 'done';
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'earned', owed FROM sittings
WHERE worker IN (SELECT id FROM workers WHERE erased IS NOT NULL);
INSERT INTO ledger (sitting, kind, task, amount)
SELECT sitting, 'withheld', tasks.id, pay FROM tasks JOIN labels ON submission = tasks.id
WHERE unpaid;
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'completed', reward FROM sittings
WHERE state = 'finished' AND worker IN (SELECT id FROM workers WHERE erased IS NULL);
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'approved', reward FROM sittings WHERE reward_paid;
-- Version 1 took these as paid, though the platform had ended them in another way.
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'voided', reward FROM sittings
WHERE reward_paid AND status IN ('timedout', 'returned', 'rejected');
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'paid', bonus_paid FROM sittings WHERE bonus_paid;
INSERT INTO ledger (sitting, kind, amount)
SELECT id, 'rejected', 0 FROM sittings WHERE status = 'rejected';

-- Tasks taken together: a Prolific submission, or a Mechanical Turk assignment. `name` and `study`
-- are the platform's. `key` names it in receipts, and no other sitting has it in any copy of the
-- campaign. work/states.py describes `state`. `listed` is what it will have been paid once the
-- latest lists are. `cost` is what it takes of the budget. `seen` is the last sign of the worker,
-- and `tabs` are the ids of the tabs in which they have it open.
CREATE TABLE new_sittings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    worker INTEGER NOT NULL REFERENCES workers,
    job TEXT NOT NULL CHECK (job IN ('write', 'vote')),
    state TEXT NOT NULL CHECK (state IN (
        'open', 'lapsed', 'finished', 'stopped',
        'submitted_early', 'timed_out', 'returned', 'rejected', 'approved'
    )),
    withdrawn INTEGER NOT NULL DEFAULT 0,
    imported INTEGER NOT NULL DEFAULT 0,
    name TEXT,
    study TEXT,
    pledged INTEGER NOT NULL DEFAULT 0,
    size INTEGER NOT NULL,
    reward INTEGER NOT NULL DEFAULT 0,
    fee REAL NOT NULL DEFAULT 0,
    listed INTEGER NOT NULL DEFAULT 0,
    cost INTEGER NOT NULL DEFAULT 0,
    started REAL,
    seen REAL,
    expires REAL,
    handover REAL,
    tabs TEXT NOT NULL DEFAULT '',
    UNIQUE (worker, name)
);
INSERT INTO new_sittings (
    id, key, worker, job, state, withdrawn, imported, name, study, pledged, size, reward, fee,
    cost, started, seen, expires, handover
)
SELECT sittings.id, 'v' || sittings.id, worker, job,
    CASE
        WHEN status IN ('approved', 'rejected', 'returned') THEN status
        WHEN status = 'timedout' THEN 'timed_out'
        WHEN state = 'finished' THEN state
        WHEN status = 'awaitingreview' THEN 'submitted_early'
        WHEN erased IS NOT NULL OR (platform = 'prolific' AND bonus_paid) THEN 'stopped'
        ELSE state
    END,
    status IS 'returned' OR erased IS NOT NULL
        OR worker IN (SELECT worker FROM sittings WHERE status = 'consentrevoked'),
    imported, sittings.name, study, pledged, size, reward, fee,
    cost, started, started, expires, handover
FROM sittings JOIN workers ON workers.id = worker;
DROP VIEW earnings;
DROP TABLE sittings;
ALTER TABLE new_sittings RENAME TO sittings;
CREATE INDEX sittings_open ON sittings (expires) WHERE state = 'open';
CREATE INDEX sittings_cost ON sittings (imported, cost);

-- As in version 1, with one more decision: `withdrawn` is for good, and is never exported.
CREATE TABLE new_submissions (
    id INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    worker INTEGER NOT NULL REFERENCES workers,
    text INTEGER NOT NULL REFERENCES texts,
    candidate TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    made REAL NOT NULL,
    work_seconds REAL,
    keystrokes INTEGER,
    edits INTEGER,
    pastes INTEGER,
    blocked_pastes INTEGER,
    flaw TEXT CHECK (flaw IN ('empty', 'copy')),
    flags TEXT NOT NULL,
    draw REAL,
    audited INTEGER NOT NULL DEFAULT 0,
    call TEXT,
    decision TEXT NOT NULL
        CHECK (decision IN ('waiting', 'review', 'accept', 'reject', 'withdrawn')),
    decided_by TEXT CHECK (decided_by IN ('rule', 'judge', 'crowd', 'owner', 'import'))
);
INSERT INTO new_submissions SELECT * FROM submissions;
DROP TABLE submissions;
ALTER TABLE new_submissions RENAME TO submissions;
CREATE INDEX submissions_alike ON submissions (fingerprint);
CREATE INDEX submissions_of_worker ON submissions (worker);
CREATE INDEX submissions_drawn ON submissions (audited, draw);
CREATE INDEX submissions_decided ON submissions (decision);
CREATE TRIGGER submission_added AFTER INSERT ON submissions BEGIN
    UPDATE texts SET held = held + (new.decision NOT IN ('reject', 'withdrawn'))
    WHERE id = new.text;
END;
CREATE TRIGGER submission_changed AFTER UPDATE OF decision ON submissions BEGIN
    UPDATE texts SET held = held + (new.decision NOT IN ('reject', 'withdrawn'))
        - (old.decision NOT IN ('reject', 'withdrawn'))
    WHERE id = new.text;
END;
CREATE TRIGGER submission_removed AFTER DELETE ON submissions BEGIN
    UPDATE texts SET held = held - (old.decision NOT IN ('reject', 'withdrawn'))
    WHERE id = old.text;
END;

-- Every audit that was read, with the owner's latest answer and the current judge's score, if any.
CREATE VIEW audits AS
SELECT score, (
    SELECT good FROM reviews AS later WHERE later.submission = reviews.submission ORDER BY id DESC
) AS good, flags != '' AS flagged, reviews.call, reviews.submission
FROM reviews JOIN submissions ON submissions.id = reviews.submission
LEFT JOIN verdicts
ON verdicts.submission = reviews.submission AND verdicts.judge = (SELECT judge FROM campaign)
WHERE reviews.queue = 'audit'
UNION ALL
SELECT iif(judge = (SELECT judge FROM campaign), score, NULL), good, flagged, call, NULL
FROM erased_audits;

-- Returned work is withdrawn, and no voter is asked about it any more.
UPDATE submissions SET decision = 'withdrawn', decided_by = NULL, draw = NULL,
    audited = id IN (SELECT submission FROM reviews WHERE queue = 'audit')
WHERE id IN (SELECT tasks.id FROM tasks JOIN sittings ON sittings.id = sitting WHERE withdrawn);
CREATE TEMP TABLE unanswerable AS SELECT id, sitting FROM tasks
WHERE state != 'done' AND about IN (SELECT id FROM submissions WHERE decision = 'withdrawn');
UPDATE sittings SET state = iif(state = 'open', 'lapsed', state),
    size = size - (SELECT count(*) FROM unanswerable WHERE sitting = sittings.id)
WHERE id IN (SELECT sitting FROM unanswerable);
DELETE FROM tasks WHERE id IN (SELECT id FROM unanswerable);
DROP TABLE unanswerable;

-- Only an open sitting holds tasks, or money that it has not earned.
UPDATE tasks SET state = 'lapsed'
WHERE state = 'leased' AND sitting IN (SELECT id FROM sittings WHERE state != 'open');
UPDATE sittings SET cost = (
    SELECT CAST(0.999999 + (1 + fee) * max(
        iif(state = 'rejected', 0, max(pay, completed * (refused = 0 OR refused < tasks))),
        approval + bonus,
        iif(state = 'submitted_early', reward + bonus, 0)
    ) AS INTEGER) FROM (
        SELECT total(amount * ((kind = 'earned') - (kind = 'withheld'))) AS pay,
            total(amount * (kind = 'completed')) AS completed,
            total(kind = 'earned') AS tasks,
            total(kind = 'withheld') AS refused,
            total(amount * ((kind = 'approved') - (kind = 'voided'))) AS approval,
            total(amount * (kind = 'paid')) AS bonus
        FROM ledger WHERE sitting = sittings.id
    )
) WHERE state != 'open';
