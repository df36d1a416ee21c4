package dev.graft.gluten;

import dev.graft.api.Mutability;
import dev.graft.config.RawSetting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** A environment whose Gluten does what the built-in tables say, and then whatever a patch says. */
final class FakeGluten implements GlutenEnvironment {
  final Set<String> log = ConcurrentHashMap.newKeySet();
  final Set<String> staticKeys = ConcurrentHashMap.newKeySet();

  final NativeConfResolver resolver;
  BiConsumer<Map<String, String>, Map<String, String>> patch = (conf, result) -> {};

  private final List<RawSetting> entries = new ArrayList<>();
  private final Map<Channel, ChannelRules> stock = new EnumMap<>(Channel.class);
  private final String backend;

  FakeGluten(GlutenVersion version, String backend, Set<Correction> corrections) {
    this.backend = backend;
    for (Channel channel : Channel.values()) {
      stock.put(
          channel,
          new ChannelRules(channel, BuiltInDeclarations.stock(version, backend), List.of(), this));
    }
    resolver = new NativeConfResolver(version.reported(), backend, corrections, this);
  }

  void declare(String key, String line) {
    String place = "place " + (entries.size() + 1);
    entries.add(RawSetting.atStartUp("spark.graft.gluten.declare." + key, line, place));
  }

  Map<String, String> stock(Channel channel, Map<String, String> conf) {
    Map<String, String> result = stock.get(channel).stock(conf);
    patch.accept(conf, result);
    return result;
  }

  Map<String, String> deliver(Channel channel, Map<String, String> conf) {
    NativeConfCall call = call(channel, conf);
    return resolver.deliver(channel, call).orElseGet(call::original);
  }

  NativeConfCall call(Channel channel, Map<String, String> conf) {
    return new NativeConfCall() {
      @Override
      public void forEachSetting(BiConsumer<String, String> action) {
        conf.forEach(action);
      }

      @Override
      public Map<String, String> original() {

        return stock(channel, conf);
      }

      @Override
      public Map<String, String> originalDefaults() {
        return stock(channel, Map.of());
      }
    };
  }

  List<String> warnings() {
    return log.stream().filter(line -> line.startsWith("WARN")).toList();
  }

  @Override
  public List<SourcedDeclaration> declarations() {
    return DeclarationLoader.find(entries, List.of(), backend, this::warnOnce);
  }

  @Override
  public int declarationSourcesHash() {
    return entries.size();
  }

  @Override
  public Optional<String> ownerDefault(String key) {
    return key.startsWith("spark.") ? Optional.of("owned") : Optional.empty();
  }

  @Override
  public boolean isStatic(String key) {
    return staticKeys.contains(key);
  }

  @Override
  public Optional<Mutability> registration(String key) {
    return isStatic(key) ? Optional.of(Mutability.STATIC) : Optional.empty();
  }

  @Override
  public String hadoopUser() {
    return "tester";
  }

  @Override
  public String hadoopTokens() {
    return "";
  }

  @Override
  public void infoOnce(String message) {
    log.add(message);
  }

  @Override
  public void warnOnce(String message) {
    log.add("WARN " + message);
  }
}
