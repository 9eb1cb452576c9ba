package jrun.desugar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Uses every shape of lambda and method reference, and lists what came of each. */
public final class Shapes implements Supplier<List<Object>> {
    private final List<Object> results = new ArrayList<>();

    private interface Greeter {
        String name();

        default Supplier<String> greeting() {
            return () -> "hello " + name();
        }
    }

    private record Box(long content) {
        Supplier<Long> twice() {
            return () -> 2 * content;
        }
    }

    @Override
    public List<Object> get() {
        captures(7L, 0.5, "text");
        alike(3, 4L, true, 'c', new int[] {5});
        references();
        conversions();
        return results;
    }

    private void captures(long wide, double fraction, String text) {
        Runnable ofThis = () -> results.add(text + wide + fraction);
        Greeter greeter = () -> text;
        Function<Integer, Supplier<Integer>> curried = outer -> () -> outer + text.length();
        ofThis.run();
        results.add(greeter.greeting().get());
        results.add(curried.apply(1).get());
    }

    /** These may share a class, though what they capture differs in number, order and type. */
    private void alike(int small, long wide, boolean flag, char letter, int[] array) {
        List<Supplier<Object>> suppliers = List.of(
                () -> "nothing",
                () -> small - wide,
                () -> wide - small,
                () -> flag ? letter : array[0],
                () -> array[0] + results.size(),
                array::getClass);
        suppliers.forEach(supplier -> results.add(supplier.get()));
    }

    private void references() {
        Function<Long, Box> constructor = Box::new;
        IntFunction<String[]> array = String[]::new;
        BiFunction<String, Integer, Character> unbound = String::charAt;
        Supplier<Integer> boundToInterface = results::size;
        Consumer<Object> resultIgnored = results::add;
        LongConsumer wideResultIgnored = this::note;
        resultIgnored.accept(constructor.apply(21L).twice().get());
        results.add(array.apply(3).length);
        results.add(unbound.apply("abc", 1));
        results.add(boundToInterface.get());
        wideResultIgnored.accept(9);
    }

    @SuppressWarnings("unchecked") // To be refused at run time.
    private void conversions() {
        IntToLongFunction widening = this::note;
        ToLongFunction<Integer> unboxing = this::note;
        ToLongFunction<Character> fromChar = this::note;
        ToIntFunction<List<Integer>> erasedResult = Shapes::first;
        DoubleSupplier widenedResult = results::size;
        results.add(widening.applyAsLong(-1) + unboxing.applyAsLong(5) + fromChar.applyAsLong('a'));
        results.add(erasedResult.applyAsInt(List.of(8)));
        results.add(widenedResult.getAsDouble());
        try {
            ((ToLongFunction<Object>) (Object) unboxing).applyAsLong(1.5);
        } catch (ClassCastException e) {
            results.add("refused");
        }
    }

    private long note(long value) {
        results.add(value);
        return value;
    }

    private static <T> T first(List<T> items) {
        return items.get(0);
    }
}
