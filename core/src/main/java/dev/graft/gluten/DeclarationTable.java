package dev.graft.gluten;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.graft.api.Declaration;
import dev.graft.gluten.DeliveryRule.Action;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a table of built-in declarations. A row is {@code key [scope] declaration}, and an indented
 * row is about the key above it. A line {@code == name} starts a section.
 *
 * <p>The declaration is written as a user would write it. The scope says what a user cannot: a
 * range of versions, the channels where they do not follow from mutability, an {@link Action}, a
 * {@code *suffix} of the keys under a prefix, a trigger {@code if=KEY} that makes the row an
 * override, or a normalizer that only built-in keys need.
 */
final class DeclarationTable {
  private static final Pattern ROW = Pattern.compile("(\\S*)\\s+(?:\\[(.*?)\\]\\s*)?(.*)");
  private static final Pattern BARE_NUMBER = Pattern.compile("[0-9]+(\\.[0-9]+)?");
  private static final Pattern SIZE = Pattern.compile("([0-9]+)(b|[kmgtp]b?)?");

  private DeclarationTable() {}

  static List<DeliveryRule> read(
      String name, Predicate<String> sections, GlutenVersion version, String backend) {
    List<DeliveryRule> rules = new ArrayList<>();
    String section = "";
    String key = "";
    for (String line : lines(name)) {
      Matcher row = ROW.matcher(line);
      if (line.startsWith("== ")) {
        section = line.substring("== ".length());
      } else if (!line.startsWith("#") && sections.test(section) && row.matches()) {
        key = row.group(1).isEmpty() ? key : row.group(1).replace("<backend>", backend);
        String[] scope = row.group(2) == null ? new String[0] : row.group(2).split(" ", -1);
        addRow(rules, DeclarationParser.parse(key, row.group(3)), scope, version);
      }
    }
    rules.removeIf(rule -> !rule.declaration().backend().orElse(backend).equals(backend));
    return rules;
  }

  private static void addRow(
      List<DeliveryRule> rules,
      Declaration.Builder builder,
      String[] scope,
      GlutenVersion version) {
    Set<Channel> channels = EnumSet.noneOf(Channel.class);
    Action action = Action.DELIVER;
    String suffix = "";
    Optional<String> trigger = Optional.empty();
    for (String word : scope) {
      String constant = word.toUpperCase(Locale.ROOT).replace('-', '_');
      switch (word) {
        case "backend":
        case "session":
          channels.add(Channel.valueOf(constant));
          break;
        case "whole-kibibytes":
          builder.normalize(DeclarationTable::wholeKibibytes);
          break;
        case "match-whole-key":
          builder.normalize(pattern -> ".*(?:" + pattern + ").*");
          break;
        case "bare-is-ms":
          builder.normalize(
              time -> BARE_NUMBER.matcher(time.trim()).matches() ? time.trim() + "ms" : time);
          break;
        case "negative-is-unlimited":
          builder.normalize(count -> count.trim().startsWith("-") ? "" + Integer.MAX_VALUE : count);
          break;
        case "velox-time-zone":
          builder.normalize(VeloxTimeZones::name);
          break;
        default:
          if (word.startsWith("*")) {
            suffix = word.substring(1);
          } else if (word.startsWith("if=")) {
            action = Action.OVERRIDE;
            trigger = Optional.of(word.substring("if=".length()));
          } else if (!Character.isDigit(word.charAt(0))) {
            action = Action.valueOf(constant);
          } else if (!version.isIn(word)) {
            return;
          }
      }
    }
    Declaration declaration = builder.build();
    for (Channel channel : channels.isEmpty() ? Channel.of(declaration.mutability()) : channels) {
      rules.add(DeliveryRule.of(declaration, channel, action, suffix, trigger));
    }
  }

  /** Stock Gluten cuts the size down to whole KiB, and lets the product overflow. */
  private static String wholeKibibytes(String size) {
    Matcher parts = SIZE.matcher(size.trim().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new NumberFormatException("it is not a size");
    }
    long count = Long.parseLong(parts.group(1));
    int power = parts.group(2) == null ? 1 : "bkmgtp".indexOf(parts.group(2).charAt(0));
    long kibibytes =
        power == 0 ? count / 1024 : Math.multiplyExact(count, 1L << (10 * (power - 1)));
    return Long.toString(kibibytes * 1024);
  }

  private static List<String> lines(String name) {
    List<String> lines = new ArrayList<>();
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(
                requireNonNull(DeclarationTable.class.getResourceAsStream(name + ".table"), name),
                UTF_8))) {
      reader.lines().forEach(lines::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }
}
