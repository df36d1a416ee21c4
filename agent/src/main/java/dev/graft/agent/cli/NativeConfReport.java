package dev.graft.agent.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.graft.GraftConf;
import dev.graft.gluten.Channel;
import dev.graft.gluten.Correction;
import dev.graft.gluten.CorrectionEffect;
import dev.graft.gluten.DeliveredSetting;
import dev.graft.gluten.KeyExplainer;
import dev.graft.gluten.KeyReport;
import dev.graft.gluten.NativeConfPreview;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The result of the gluten command. docs/command-line.md defines the fields. */
final class NativeConfReport {
  final String version;
  final String mode;
  final List<DeliveredSetting> delivered;
  final List<CorrectionEffect> corrections;

  private NativeConfReport(
      NativeConfPreview preview, List<DeliveredSetting> delivered, List<CorrectionEffect> changes) {
    version = preview.version();
    mode = preview.mode();
    this.delivered = delivered;
    corrections = changes;
  }

  static void print(NativeConfPreview preview, KeyExplainer explainer, CommandOutput output) {
    NativeConfReport all = new NativeConfReport(preview, preview.arrivals(), preview.changes());
    output.print("gluten", all, new IneffectiveKeys(explainer));
  }

  static void print(NativeConfPreview preview, KeyReport key, CommandOutput output) {
    NativeConfReport own = new NativeConfReport(preview, key.deliveries(), key.changes());
    output.print("gluten-key", own, new Key(key), new KeyDetails(key));
  }

  /** Each setting, with the channels to which each of its origins delivers it. */
  Map<String, Map<String, String>> origins() {
    return delivered.stream()
        .collect(
            groupingBy(
                each -> each.key() + " = " + each.value(),
                LinkedHashMap::new,
                groupingBy(
                    each ->
                        each.declaration()
                            .map(line -> line + " (" + each.source() + ")")
                            .orElse(each.source()),
                    LinkedHashMap::new,
                    mapping(each -> each.channel().toString(), joining(", ")))));
  }

  static final class IneffectiveKeys {
    final List<Key> notDelivered;
    final List<Key> unread;

    IneffectiveKeys(KeyExplainer explainer) {
      notDelivered =
          explainer.neverArriving().stream()
              .filter(each -> !GraftConf.owns(each.key()))
              .map(Key::new)
              .collect(toList());
      unread = explainer.unread().stream().map(Key::new).collect(toList());
    }
  }

  static final class Key {
    final String key;
    final KeyReport.Outcome outcome;
    final KeyReport.Read read;
    final String reason;

    Key(KeyReport report) {
      key = report.key();
      outcome = report.outcome();
      read = report.read();
      reason = report.reason();
    }
  }

  static final class KeyDetails {
    final boolean set;
    final Map<Channel, String> absent;
    final List<Correction> coveredBy;
    final Optional<String> declaration;

    /** The corrections that cover the key, but change no value in this conf. */
    final transient List<Correction> idle;

    KeyDetails(KeyReport report) {
      set = report.isSet();
      absent = report.absences();
      coveredBy = report.corrections();
      declaration = report.declaration();
      idle =
          coveredBy.stream()
              .filter(each -> report.changes().stream().noneMatch(it -> it.correction() == each))
              .collect(toList());
    }
  }
}
