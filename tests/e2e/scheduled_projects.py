"""The DAGs of `test_scheduler.py`, each as its models and its DAG file."""

WHEN_TOLD = """
def told(name):
    while not (HERE / name).exists():
        sleep(0.1)
"""

PROJECTS = {
    # The first half day fails once, and its retry is held back until the day's aggregate has had its chance.
    "catch_up": (
        WHEN_TOLD
        + """
def read(run, interval):
    if interval.start == day(0, 2):
        1 / 0 if first_time("failure") else told("go")
    return [{"at": interval.since, "n": interval.since.hour + 100 * interval.since.day}]

hourly = model("hourly", "@hourly", read=read)
daily = model("daily", **sum_of("hourly"))
""",
        'dag = factory(operator_args=RETRY).stateless(ID, schedule="0 */12 * * *", end_date=day(1, 12))',
    ),
    # No window finishes before both workers have started on one.
    "two_workers": (
        """
import os

def read(run, interval):
    (HERE / f"{os.getpid()}.pid").touch()
    while len(list(HERE.glob("*.pid"))) < 2:
        sleep(0.1)
    sleep(2 if interval.start == day(0, 23) else 0.02)
    return [{"at": interval.since, "n": os.getpid()}]

heavy = model("heavy", "@hourly", end=day(1), read=read)
total = model("total", end=day(1), **sum_of("heavy"))
""",
        """
dag = factory().timer(ID, schedule=None, workers=2)
with DAG("consumer", schedule=[factory().asset("s.total")], is_paused_upon_creation=False):
    EmptyOperator(task_id="consume")
""",
    ),
    "waiting": (
        "",
        """
with DAG(ID, schedule=None):
    BollhavStateSensor(
        task_id="sensor", model="s.outside", state_conn_id=ID, since="2024-01-01", until="2024-01-03",
        deferrable=True, poke_interval=3600,
    )
if IS_AT_LEAST_3_3:
    with DAG("watching", schedule=[applied_asset("s.outside", ID, settle=1)], is_paused_upon_creation=False):
        EmptyOperator(task_id="consume")
""",
    ),
    "killed": (
        """
def read(run, interval):
    run.conn.execute("SELECT pg_sleep(600)")

first = model("first", end=day(1))
slow = model("slow", end=day(1), read=read, upstream=[on("first")])
""",
        "dag = factory().timer(ID, schedule=None)",
    ),
    "crashed": (
        """
import os

before = model("before", end=day(2))
after = model("after", end=day(1), read=lambda *_: os.kill(os.getpid(), 9), upstream=[on("before")])
""",
        "dag = factory().timer(ID, schedule=None)",
    ),
    # The curfew falls while the first window is loading, and lifts when the test has seen the task deferred.
    "curfew": (
        """
class Passing(Curfew):
    def blocks(self, moment):
        return (HERE / "read.seen").exists() and not (HERE / "lifted").exists()

    def lifts_at(self, moment):
        return moment + timedelta(seconds=2)

def read(run, interval):
    first_time("read")
    with (HERE / "reads").open("a") as reads:
        print(interval.since.day, file=reads)
    return one_row(run, interval)

t = model("curfewed", read=read, target=REPLACING, curfew=Passing(days={6}))
""",
        "dag = factory().stateless(ID, schedule=None)",
    ),
    "backfilled": (
        't = model("backfilled", "@hourly")',
        """
dag = factory().stateless(ID, schedule="@daily", start_date=day(0), end_date=day(5), catchup=False)
""",
    ),
    "stuck": (
        """
broken = model("broken", read=failing_on(day(0)))
running = model("running", **sum_of("broken", C.THROUGH))
""",
        """
patience = {"earlier_runs_patience": timedelta(seconds=1)}
dag = factory(operator_args=patience).stateless(ID, schedule="@daily", end_date=day(1))
""",
    ),
    # A backfill is made while it is paused, and Airflow then resumes after that.
    "resumed": (
        'days = model("days"); so_far = model("so_far", **sum_of("days", C.THROUGH))',
        'dag = factory().stateless(ID, schedule="@daily", end_date=day(4))',
    ),
    "rescheduled": (
        't = model("rescheduled", "@hourly")',
        'dag = factory().stateless(ID, schedule="0 */6 * * *", end_date=day(0, 6))',
    ),
    # The second day takes the only place while the first waits for its retry, and then has to wait for the first.
    "one_place": (
        't = model("one_place", read=failing_once_on(day(0)), upstream=[on("one_place", C.THROUGH)])',
        """
arguments = {"max_active_tis_per_dag": 1, "retries": 1, "retry_delay": timedelta(seconds=15)}
dag = factory(operator_args=arguments).stateless(ID, schedule="@daily", end_date=day(1))
""",
    ),
    # The same, where the place is the only slot of a pool that counts deferred tasks.
    "one_slot": (
        't = model("one_slot", read=failing_once_on(day(0)), upstream=[on("one_slot", C.THROUGH)])',
        """
arguments = {"pool": "one_slot", "retries": 1, "retry_delay": timedelta(seconds=15)}
dag = factory(operator_args=arguments).stateless(ID, schedule="@daily", end_date=day(1))
""",
    ),
    # Each kind of trouble lasts until the test says that it is mended. The test makes the database that is away.
    "on_call": (
        """
import os

MENDED = (HERE / "mended").exists()
OURS = {"end": day(2), "people": People([Contact("Data", "data@example.com")])}

def from_file(run, interval):
    if not MENDED:
        raise NotReady("the file <orders.csv> has not come")
    return one_row(run, interval)

failing = model("failing", read=one_row if MENDED else failing_on(day(1)), **OURS)
reader = model("reader", upstream=[on("failing")], **OURS)
filed = model("filed", read=from_file, **OURS)
orders = model("orders", **OURS)
misspelt = model("misspelt", upstream=[on("orders" if MENDED else "order")], **OURS)
QUERY = "SELECT {{ since }} AS at, n FROM public.made_later"
set_up = model("set_up", query_builder=QUERY, target={"columns": []}, **OURS)
away = model("away", target={"dsn_env_var": "AWAY_DSN"}, **OURS)
edited = model("edited", query_builder="SELECT {{ since }} AS at, 2 AS n", **OURS)
kill = lambda *_: os.kill(os.getpid(), 9)
with_killer = model("with_killer", read=one_row if MENDED else kill, upstream=[on("orders")], **OURS)  # it runs last
""",
        """
from airflow.providers.smtp.notifications.smtp import SmtpNotifier

mail = SmtpNotifier(from_email="airflow@example.com", to="{{ notice.emails | join(',') }}")
dag = factory(conn_ids={"AWAY_DSN": "away"}).timer(ID, schedule=None, notify=mail)
""",
    ),
    "taken_by_hand": (
        't = model("taken")',
        """
with DAG(ID, schedule="@daily", start_date=day(1), end_date=day(2), catchup=True):
    factory(operator_args={"schema_suffix": "{{ dag_run.conf.get('sandbox', '') }}"}).task_group("g")
""",
    ),
    "on_tick": (
        't = model("tick")',
        """
from airflow.sdk import PartitionedAssetTimetable

dag = factory(operator_args={"partition_keys": IS_AT_LEAST_3_3}).stateless(ID, schedule="@daily", end_date=day(2))
with DAG("by_partition", schedule=PartitionedAssetTimetable(model_asset("dw.s.tick")), is_paused_upon_creation=False):
    EmptyOperator(task_id="consume")
""",
    ),
    "secrets": (
        """
import os

def read(run, interval):
    print(os.environ["AIRFLOW_CONN_SECRETS"])
    raise RuntimeError(f"{run.conn.info.password} {os.environ['AIRFLOW_CONN_SECRETS']} {os.environ['CRM_DSN']}")

leaky, made = model("leaky", read=read), model("made")
""",
        """
def make_task(model, env, args):
    return BashOperator(bash_command="env", env=env, do_xcom_push=False, **args) if "made" in model.tags else None

dag = factory(make_task=make_task).stateless(ID, schedule=None)
""",
    ),
}
