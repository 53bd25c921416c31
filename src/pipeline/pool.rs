//! The ordered pool: workers take numbered jobs, and pass through each [`Turn`] in that order.
//!
//! Every worker runs one long loop. A job is a future, so that one which has to wait for its turn
//! can be set aside while the worker starts another; otherwise every core would keep the pace of the
//! slowest. A worker holds only a few jobs, so memory is bounded however slow the output is.
//!
//! A failed job never gives up its turn. Later jobs therefore have no effect, earlier ones finish,
//! and the error reported is always the earliest.

use std::{
    future::poll_fn,
    io,
    num::NonZeroUsize,
    pin::Pin,
    sync::{
        Condvar, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst},
    },
    task::{Context, Poll, Waker},
};

use super::Error;

const JOBS_PER_WORKER: usize = 3;

/// How often a worker yields the processor before it sleeps. A turn usually comes within
/// microseconds, and waking a sleeper takes longer than that.
const YIELDS_BEFORE_SLEEP: u32 = 200;

/// A panic is passed on by rayon, so a poisoned lock has nothing more to tell.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads that are started when first needed, so that a small file never pays for them.
#[derive(Debug)]
pub(crate) struct Pool {
    jobs: usize,
    threads: OnceLock<Result<rayon::ThreadPool, String>>,
}

impl Pool {
    /// `None` is one job for each core.
    pub(crate) fn new(jobs: Option<NonZeroUsize>) -> Self {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok());
        Self { jobs: jobs.map_or(1, NonZeroUsize::get), threads: OnceLock::new() }
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    /// Runs `work` once on each of `workers` threads, with the worker's index.
    pub(crate) fn on_each(&self, workers: usize, work: impl Fn(usize) + Sync) -> Result<(), Error> {
        if workers.min(self.jobs) <= 1 {
            work(0);
            return Ok(());
        }
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let threads = self.threads.get_or_init(|| start().map_err(|error| error.to_string()));
        let threads =
            threads.as_ref().map_err(|error| Error::Threads(io::Error::other(error.clone())))?;
        threads.broadcast(|thread| (thread.index() < workers).then(|| work(thread.index())));
        Ok(())
    }

    /// Does every job that `next` yields, each with a `State` that an earlier job may have used.
    /// Unless it fails or is cancelled, `work` must take every turn that other jobs take.
    pub(crate) fn run<Job, State: Default, E: From<Error> + Send>(
        &self,
        workers: usize,
        next: impl FnMut() -> Option<Job> + Send,
        work: impl AsyncFn(&mut State, Job, Ticket<'_>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (order, queue) = (Order::default(), Mutex::new((next, 0)));
        let earliest_error = Mutex::new(None);
        let claim = || {
            let (next, claimed) = &mut *lock(&queue);
            let job = (!order.is_cancelled(*claimed)).then(next)??;
            *claimed += 1;
            Some((job, *claimed - 1))
        };
        let carry_out = async |mut state: State, job: Job, number: u64| {
            if let Err(error) = work(&mut state, job, Ticket { number, order: &order }).await {
                let mut earliest = lock(&earliest_error);
                if !order.is_cancelled(number) {
                    *earliest = Some(error);
                    order.cancel_from(number);
                }
            }
            state
        };
        self.on_each(workers, |_| {
            let _wake_all = CancelOnPanic(&order);
            let (mut held, mut spare_states) = (Vec::new(), Vec::new());
            let mut context = Context::from_waker(Waker::noop());
            loop {
                let seen = order.changes.load(SeqCst);
                held.retain_mut(|job| {
                    Future::poll(Pin::as_mut(job), &mut context)
                        .map(|state| spare_states.push(state))
                        .is_pending()
                });
                match (held.len() < JOBS_PER_WORKER).then(claim).flatten() {
                    Some((job, number)) => {
                        held.push(Box::pin(carry_out(
                            spare_states.pop().unwrap_or_default(),
                            job,
                            number,
                        )));
                    }
                    None if held.is_empty() => break,
                    None => order.wait_for_change(seen),
                }
            }
        })?;
        lock(&earliest_error).take().map_or(Ok(()), Err)
    }
}

/// What the workers of one run wait on.
struct Order {
    first_cancelled: AtomicU64,
    /// Counts the turns taken and the cancellations.
    changes: AtomicU64,
    sleepers: AtomicUsize,
    bed: Mutex<()>,
    alarm: Condvar,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            first_cancelled: u64::MAX.into(),
            changes: 0.into(),
            sleepers: 0.into(),
            bed: Mutex::new(()),
            alarm: Condvar::new(),
        }
    }
}

impl Order {
    fn is_cancelled(&self, number: u64) -> bool {
        number >= self.first_cancelled.load(SeqCst)
    }

    fn cancel_from(&self, number: u64) {
        self.first_cancelled.fetch_min(number, SeqCst);
        self.wake();
    }

    /// Call after a change. A sleeper counts itself before it looks, so either it sees the change
    /// or this sees it.
    fn wake(&self) {
        self.changes.fetch_add(1, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            drop(lock(&self.bed));
            self.alarm.notify_all();
        }
    }

    fn wait_for_change(&self, seen: u64) {
        let is_ready = || self.changes.load(SeqCst) != seen;
        for _ in 0..YIELDS_BEFORE_SLEEP {
            if is_ready() {
                return;
            }
            std::thread::yield_now();
        }
        self.sleepers.fetch_add(1, SeqCst);
        drop(self.alarm.wait_while(lock(&self.bed), |()| !is_ready()));
        self.sleepers.fetch_sub(1, SeqCst);
    }
}

struct CancelOnPanic<'a>(&'a Order);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel_from(0);
        }
    }
}

/// A job's place in the order.
#[derive(Clone, Copy)]
pub(crate) struct Ticket<'a> {
    number: u64,
    order: &'a Order,
}

/// A value that the jobs of one run use one after another, in order.
pub(crate) struct Turn<T> {
    next: AtomicU64,
    value: Mutex<T>,
}

impl<T> Turn<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { next: 0.into(), value: Mutex::new(value) }
    }

    /// Waits for every earlier job to have had this turn. `None` if one of them failed instead.
    pub(crate) async fn take<R, E>(
        &self,
        Ticket { number, order }: Ticket<'_>,
        use_value: impl FnOnce(&mut T) -> Result<R, E>,
    ) -> Result<Option<R>, E> {
        let is_due = || self.next.load(SeqCst) == number || order.is_cancelled(number);
        poll_fn(|_| if is_due() { Poll::Ready(()) } else { Poll::Pending }).await;
        if order.is_cancelled(number) {
            return Ok(None);
        }
        let result = use_value(&mut lock(&self.value))?;
        self.next.store(number + 1, SeqCst);
        order.wake();
        Ok(Some(result))
    }
}

#[cfg(test)]
mod tests {
    use std::{panic::AssertUnwindSafe, thread::sleep, time::Duration};

    use super::*;

    /// Runs jobs `0..100` of uneven length, and returns those that had their turn.
    fn run(
        jobs: usize,
        check: impl Fn(u64) -> Result<(), Error> + Sync,
    ) -> (Vec<u64>, Result<(), Error>) {
        let (mut numbers, mut done) = (0..100, Vec::new());
        let turn = Turn::new(&mut done);
        let work = async |(): &mut (), number: u64, ticket: Ticket<'_>| {
            sleep(Duration::from_micros(number * 7919 % 500));
            check(number)?;
            let record = |done: &mut &mut Vec<u64>| {
                done.push(number);
                Ok(())
            };
            turn.take(ticket, record).await.map(drop)
        };
        let result = Pool::new(NonZeroUsize::new(jobs)).run(jobs, || numbers.next(), work);
        (done, result)
    }

    #[test]
    fn turns_come_in_order_and_stop_at_the_earliest_error() {
        for jobs in [1, 2, 7] {
            assert_eq!(run(jobs, |_| Ok(())).0, Vec::from_iter(0..100));
            let (done, result) = run(jobs, |number| match number {
                ..40 => Ok(()),
                _ => Err(Error::Read(io::Error::other(number.to_string()))),
            });
            assert_eq!(done, Vec::from_iter(0..40));
            assert_eq!(result.unwrap_err().to_string(), "cannot read: 40");
        }
    }

    #[test]
    fn a_panic_wakes_every_waiter() {
        let check = |number| if number == 9 { panic!("on purpose") } else { Ok(()) };
        assert!(std::panic::catch_unwind(AssertUnwindSafe(|| run(4, check))).is_err());
    }
}
