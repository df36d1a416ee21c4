package dev.graft.agent.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.support.CircuitBreaker;
import dev.graft.agent.support.Exceptions;
import dev.graft.agent.support.Log;
import dev.graft.engine.history.HistoryKeys;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Verification;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * An application's histories. It reaches the directory on Graft's own threads, so that a query
 * waits no longer than a deadline. It remembers what it has read and what it has not saved, so that
 * an outage lifts no exclusion. Without a directory, it only remembers.
 */
public final class HistoryStore {
  private static final int READERS = 2;
  private static final int WRITERS = 4;

  /** The first look-up may have to log in, and the last saves have no second chance. */
  private static final int DEADLINES_AT_START_AND_END = 3;

  /** After two such calls in a row, a query makes do with a copy that is younger than the next. */
  private static final Duration SLOW_CALL = Duration.ofMillis(50);

  private static final Duration MAX_AGE_OF_COPY = Duration.ofMinutes(1);
  private static final String UNREAD =
      "graft cannot read its history, so it runs a query that this application does not know on stock Comet";
  private static final String UNSAVED =
      "graft cannot write its history, so other applications do not learn from these runs";

  private final Duration deadline;
  private final Log log;
  private final CircuitBreaker breaker = new CircuitBreaker(System::nanoTime);

  /** Look-ups have threads of their own, so that none waits for a save. */
  private final List<StoreWorker> readers = new ArrayList<>();

  private final List<StoreWorker> writers = new ArrayList<>();
  private final RecentHistories copies = new RecentHistories();
  private final RecentHistories unsaved = new RecentHistories();

  /** Kept apart, so that neither other queries nor a damaged file can push one out. */
  private final RecentHistories differences = new RecentHistories();

  private final Queue<Future<?>> saving = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean hasRead = new AtomicBoolean();
  private final AtomicInteger slowCalls = new AtomicInteger();

  /** Opens the directory, if there is one, when it is first needed, and again after a failure. */
  public HistoryStore(Optional<Callable<HistoryDirectory>> directory, Duration deadline, Log log) {
    this.deadline = deadline;
    this.log = log;
    for (int worker = 0; directory.isPresent() && worker < READERS + WRITERS; worker++) {
      (worker < READERS ? readers : writers).add(new StoreWorker(directory.get(), log));
    }
  }

  public boolean hasDirectory() {
    return !readers.isEmpty();
  }

  /** Whether nothing is {@link #remembered} of any query. */
  public boolean remembersNothing() {
    return unsaved.isEmpty() && differences.isEmpty();
  }

  /** The whole history, or else its last copy. It is empty if the directory has never given it. */
  public Optional<QueryHistory> read(QueryFingerprint query) {
    boolean hasGoodCopy = slowCalls.get() >= 2 && copies.isYoungerThan(query, MAX_AGE_OF_COPY);
    if (hasDirectory() && !hasGoodCopy && breaker.mayTry()) {
      // A save that ends during the look-up is in neither the listing nor the unsaved runs.
      Optional<QueryHistory> beingSaved = unsaved.find(query);
      Duration limit =
          deadline.multipliedBy(hasRead.getAndSet(true) ? 1 : DEADLINES_AT_START_AND_END);
      Future<?> copied =
          submit(
              readers,
              query,
              directory -> copy(directory, with(beingSaved, directory.read(query))));
      if (await(copied, limit, UNREAD).isPresent()) {
        breaker.succeeded();
      } else {
        breaker.failed();
      }
    }
    // In this order, because a save makes its copy before it drops its runs.
    Optional<QueryHistory> own = remembered(query);
    return copies.find(query).map(copy -> with(own, copy));
  }

  /** What this application knows without the directory. */
  public Optional<QueryHistory> remembered(QueryFingerprint query) {
    return Stream.of(unsaved.find(query), differences.find(query))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .reduce((runs, verdicts) -> verdicts.mergedInto(runs));
  }

  /** What cannot be saved is kept, and saved with the query's next run. */
  public void saveSoon(QueryHistory news) {
    unsaved.add(news);
    rememberDifferences(news);
    if (hasDirectory()) {
      saving.removeIf(Future::isDone);
      saving.add(
          submit(writers, news.query(), directory -> saveUnsaved(directory, news.query()))
              .exceptionally(
                  e -> {
                    report(UNSAVED, e);
                    return false;
                  }));
    }
  }

  /** Waits for what is being saved. */
  public void flush() {
    await(
        CompletableFuture.allOf(saving.toArray(new CompletableFuture<?>[0])),
        deadline.multipliedBy(DEADLINES_AT_START_AND_END),
        "graft may not have saved its last runs");
  }

  public void close() {
    flush();
    readers.forEach(StoreWorker::closeSoon);
    writers.forEach(StoreWorker::closeSoon);
  }

  private boolean saveUnsaved(HistoryDirectory directory, QueryFingerprint query)
      throws IOException {
    Optional<QueryHistory> news = unsaved.find(query);
    if (news.isPresent()) {
      Optional<QueryHistory> saved = directory.save(news.get());
      copy(directory, saved.isPresent() ? saved.get() : directory.read(query));
      unsaved.remove(news.get());
    }
    return true;
  }

  private boolean copy(HistoryDirectory directory, QueryHistory stored) {
    copies.put(stored);
    rememberDifferences(stored);
    boolean isSlow = directory.latency().compareTo(SLOW_CALL) >= 0;
    slowCalls.updateAndGet(calls -> isSlow ? Math.min(2, calls + 1) : 0);
    return true;
  }

  private void rememberDifferences(QueryHistory history) {
    List<Verification> found =
        history.verifications().stream().filter(Verification::differs).collect(toList());
    if (!found.isEmpty()) {
      differences.add(QueryHistory.empty(history.query()).withVerifications(found));
    }
  }

  private static QueryHistory with(Optional<QueryHistory> own, QueryHistory stored) {
    return own.map(news -> news.mergedInto(stored)).orElse(stored);
  }

  /** A query keeps to one thread, so that its saves do not overtake each other. */
  private static <T> CompletableFuture<T> submit(
      List<StoreWorker> workers, QueryFingerprint query, StoreWorker.Work<T> work) {
    return workers
        .get(Character.digit(query.toString().charAt(0), 16) % workers.size())
        .submit(work);
  }

  /** Late work is not interrupted: Hadoop's connections are the job's too, and take that badly. */
  private <T> Optional<T> await(Future<T> result, Duration limit, String consequence) {
    try {
      return Optional.ofNullable(result.get(limit.toNanos(), NANOSECONDS));
    } catch (TimeoutException e) {
      log.warnOnce(consequence + ": the directory missed " + HistoryKeys.DEADLINE.key());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      report(consequence, requireNonNull(e.getCause()));
    }
    return Optional.empty();
  }

  /** A file system's message names a path or a host, which is what an operator needs. */
  private void report(String consequence, Throwable thrown) {
    for (Throwable cause : Exceptions.chain(thrown)) {
      if (cause instanceof IOException) {
        log.warnOnce(
            consequence + cause.getClass(), consequence + ": " + Exceptions.firstLine(cause));
        return;
      }
    }
    log.exception(consequence, thrown);
  }
}
