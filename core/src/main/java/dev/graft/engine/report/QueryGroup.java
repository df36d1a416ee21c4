package dev.graft.engine.report;

import static java.util.Comparator.comparingDouble;

import java.util.List;

/** The queries that one piece of advice, or one reason for a fallback, is about. */
public final class QueryGroup<T> {
  private static final int MAX_LISTED = 20;

  public final T subject;
  private final Ranking<Member> members =
      new Ranking<>(MAX_LISTED, comparingDouble(member -> -member.millis));
  private int count;
  private double millis;

  QueryGroup(T subject) {
    this.subject = subject;
  }

  void add(QueryReport query, double ownMillis) {
    members.add(new Member(query.history.query().toString(), query.label(), ownMillis));
    count++;
    millis += ownMillis;
  }

  /** Those with the most time. */
  public List<Member> members() {
    return members.list();
  }

  public int count() {
    return count;
  }

  public double millis() {
    return millis;
  }

  /** One query, without its history. */
  public static final class Member {
    public final String fingerprint;
    public final String label;
    public final double millis;

    Member(String fingerprint, String label, double millis) {
      this.fingerprint = fingerprint;
      this.label = label;
      this.millis = millis;
    }
  }
}
