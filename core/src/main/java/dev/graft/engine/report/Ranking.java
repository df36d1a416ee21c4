package dev.graft.engine.report;

import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the first few of any number of items. */
final class Ranking<T> {
  private final int size;
  private final Comparator<T> order;
  private final PriorityQueue<T> lastFirst;

  Ranking(int size, Comparator<T> order) {
    this.size = size;
    this.order = order;
    lastFirst = new PriorityQueue<>(order.reversed());
  }

  void add(T item) {
    lastFirst.add(item);
    if (lastFirst.size() > size) {
      lastFirst.remove();
    }
  }

  List<T> list() {
    return lastFirst.stream().sorted(order).collect(toList());
  }
}
