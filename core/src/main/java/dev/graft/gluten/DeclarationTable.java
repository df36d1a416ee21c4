package dev.graft.gluten;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.unmodifiableList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.api.internal.Quantities;
import dev.graft.gluten.DeliveryRule.Action;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * Reads a table of built-in declarations. A row is {@code key [scope] declaration}, and an indented
 * row is about the key above it. A line {@code == name} starts a section.
 *
 * <p>The declaration is written as a user would write it. The scope says what a user cannot: a
 * range of versions, the channels where they do not follow from mutability, an {@link Action}, a
 * {@code *suffix} of the keys under a prefix, a trigger {@code if=KEY} that makes the row an
 * override, a companion {@code with=KEY} that must be set, or a normalizer that only built-in keys
 * need.
 */
final class DeclarationTable {
  private static final Pattern ROW = Pattern.compile("(\\S*)\\s+(?:\\[(.*?)\\]\\s*)?(.*)");

  private static final Pattern CODEC_CLASS =
      Pattern.compile("^org\\.apache\\.spark\\.io\\.(\\w+)CompressionCodec$");

  private static final Map<List<?>, DeclarationTable> READ = new ConcurrentHashMap<>();

  private final Map<String, List<DeliveryRule>> sections = new HashMap<>();

  private DeclarationTable(String name, GlutenVersion version, String backend) {
    String section = "";
    String key = "";
    for (String line : lines(name)) {
      Matcher row = ROW.matcher(line);
      if (line.startsWith("== ")) {
        section = line.substring("== ".length());
      } else if (row.matches()) {
        key = row.group(1).isEmpty() ? key : row.group(1).replace("<backend>", backend);
        String[] scope = row.group(2) == null ? new String[0] : row.group(2).split(" ", -1);
        List<DeliveryRule> rules = sections.computeIfAbsent(section, unused -> new ArrayList<>());
        rules(DeclarationParser.parse(key, row.group(3)), scope, version).stream()
            .filter(rule -> rule.declaration().backend().orElse(backend).equals(backend))
            .forEach(rules::add);
      }
    }
  }

  /** The rows for one version and backend. */
  static DeclarationTable of(String name, GlutenVersion version, String backend) {
    List<?> key = Arrays.asList(name, version, backend);
    DeclarationTable table = READ.get(key);
    if (table == null) {
      // Outside the map's lock, because this loads classes.
      table = new DeclarationTable(name, version, backend);
      READ.put(key, table);
    }
    return table;
  }

  /** The rows before the first section have the empty name. */
  List<DeliveryRule> section(String name) {
    return unmodifiableList(sections.getOrDefault(name, emptyList()));
  }

  /** The lines of a table, without comments. */
  static List<String> lines(String name) {
    try (InputStream table = DeclarationTable.class.getResourceAsStream(name + ".table")) {
      List<String> lines = IOUtils.readLines(requireNonNull(table, name), UTF_8);
      lines.removeIf(line -> line.startsWith("#"));
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<DeliveryRule> rules(
      Declaration.Builder declaration, String[] scope, GlutenVersion version) {
    DeliveryRule.Builder rule = DeliveryRule.builder();
    Set<Channel> channels = EnumSet.noneOf(Channel.class);
    for (String word : scope) {
      String constant = word.toUpperCase(Locale.ROOT).replace('-', '_');
      switch (word) {
        case "backend":
        case "session":
          channels.add(Channel.valueOf(constant));
          break;
        case "whole-kibibytes":
          // Stock Gluten cuts the size down to whole KiB, and lets the product overflow.
          declaration.normalize(size -> Long.toString(Quantities.size(size, 1024, 1024) * 1024));
          break;
        case "short-codec-name":
          declaration.normalize(
              codec -> CODEC_CLASS.matcher(codec).replaceFirst("$1").toLowerCase(Locale.ROOT));
          break;
        case "negative-is-unlimited":
          declaration.normalize(
              count -> count.trim().startsWith("-") ? "" + Integer.MAX_VALUE : count);
          break;
        case "velox-time-zone":
          declaration.normalize(VeloxTimeZones::name);
          break;
        default:
          if (word.startsWith("*")) {
            rule.suffix(word.substring(1));
          } else if (word.startsWith("if=")) {
            rule.action(Action.OVERRIDE).trigger(word.substring("if=".length()));
          } else if (word.startsWith("with=")) {
            rule.companion(word.substring("with=".length()));
          } else if (!Character.isDigit(word.charAt(0))) {
            rule.action(Action.valueOf(constant));
          } else if (!version.isIn(word)) {
            return emptyList();
          }
      }
    }
    Declaration built = declaration.build();
    if (channels.isEmpty()) {
      channels =
          built.mutability() == Mutability.STATIC
              ? EnumSet.of(Channel.BACKEND)
              : EnumSet.allOf(Channel.class);
    }
    rule.declaration(built);
    return channels.stream().map(channel -> rule.channel(channel).build()).collect(toList());
  }
}
