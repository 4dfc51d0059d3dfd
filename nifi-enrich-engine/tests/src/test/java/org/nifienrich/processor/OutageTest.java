package org.nifienrich.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.nifienrich.processor.ScriptedProcessor.numbered;
import static org.nifienrich.processor.ScriptedProcessor.quoted;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** On Error Continue while the source is down. */
class OutageTest {
    private final ScriptedProcessor source = ScriptedProcessor.customers();
    private final ScriptedProcessor.Script healthy = source.script;
    private final MockFlow flow = new MockFlow(source)
            .set("Record Format", "JSON")
            .set("Result Fields", "name")
            .set("On Error", "Continue")
            .set("Error Field", "why");

    @AfterEach
    void close() {
        flow.close();
    }

    private String matched(String records) {
        return String.join(" ", flow.run(quoted(records)).records("matched")).replace('"', '\'');
    }

    @ParameterizedTest
    @ValueSource(strings = {"JSON", "Reader and Writer"})
    void recordsGoOnWhenTheSourceCannotEvenBeOpened(String format) {
        source.refusal = new LookupException(Kind.UNAVAILABLE, "down");
        flow.set("Record Format", format).set("Max Retries", "0");

        assertThat(matched("{'id':1}")).isEqualTo("{'id':1,'why':'down'}");
        source.refusal = null;
        await().pollInSameThread().until(() -> matched("{'id':1}").equals("{'id':1,'name':'Ada'}"));
    }

    @ParameterizedTest
    @EnumSource(names = {"TIMEOUT", "UNAVAILABLE", "REJECTED"})
    void whileTheSourceHangsOneProbeWaitsAndNoRecordDoes(Kind kind) {
        flow.set("Cache Size", "9")
                .set("Max Retries", kind == Kind.UNAVAILABLE ? "0" : "3")
                .run(numbered(1));
        source.script = (key, stop) -> {
            throw new LookupException(kind, "down");
        };
        assertThat(matched("{'id':2}")).isEqualTo("{'id':2,'why':'down'}");
        source.script = (key, stop) -> hang(stop);

        for (int file = 0; file < 20; file++) {
            assertThat(matched("{'id':1} {'id':2}")).isEqualTo("{'id':1,'name':'Ada'} {'id':2,'why':'down'}");
        }

        await().until(() -> source.roundTrips.size() == 3);
        if (kind == Kind.TIMEOUT) {
            // The probe that hangs is given up, and the next finds the source back.
            source.script = healthy;
            await().atMost(Duration.ofSeconds(30))
                    .pollInSameThread()
                    .until(() -> matched("{'id':2}").contains("Bo"));
        }
    }

    @Test
    void noCallThatWritesIsMadeForARecordThatHasGoneOn() {
        source.readOnly = false;
        source.script = (key, stop) -> {
            throw new LookupException(Kind.REJECTED, "down");
        };
        matched("{'id':2}");
        source.script = healthy;

        await().atMost(Duration.ofSeconds(30))
                .pollInSameThread()
                .until(() -> matched("{'id':1}").contains("Ada"));
        assertThat(source.roundTrips).containsExactly(List.of(2L), List.of(1L));
    }

    @Test
    void aCallThatWritesAndIsUnderWayKeepsItsAnswerWhenTheSourceFails() {
        source.readOnly = false;
        source.script = (key, stop) -> {
            if (key == 1) {
                await().until(() -> source.roundTrips.size() == 2);
                throw new LookupException(Kind.REJECTED, "down");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
            return healthy.answer(key, stop);
        };
        flow.set("Batch Size", "1");

        assertThat(matched("{'id':1} {'id':2}")).isEqualTo("{'id':1,'why':'down'} {'id':2,'name':'Bo'}");
    }

    @Test
    void anApiThatHangsIsDownForEveryAttributeButARefusalIsOneTenants() {
        Function<WebServer.Call, WebReply> well =
                call -> call.lastSegment().equals("refused") ? WebReply.status(401) : WebReply.json("fine");
        try (WebServer api = WebServer.http(call -> well.apply(call).after(Duration.ofMinutes(1)));
                MockFlow logs = new MockFlow(new EnrichFromHTTP())) {
            logs.set("URL", api.url() + "/@attribute.tenant")
                    .set("Request Timeout", "2 secs")
                    .set("On Error", "Continue")
                    .set("Error Field", "why");
            UnaryOperator<String> ask = tenant ->
                    logs.run("{}", Map.of("tenant", tenant)).records("matched").getFirst();
            for (int tenant = 0; tenant < 6; tenant++) {
                assertThat(ask.apply("t" + tenant)).contains("Request Timeout");
            }
            assertThat(api.callCount()).isLessThan(5);

            api.answer(well);
            await().atMost(Duration.ofSeconds(30))
                    .pollInSameThread()
                    .until(() -> ask.apply("new").contains("fine"));
            assertThat(ask.apply("refused")).contains("401");
            assertThat(ask.apply("other")).contains("fine");
        }
    }

    @Test
    void aSourceThatReturnsAndRefusesIsNoLongerCalledUnreachable() {
        source.refusal = new LookupException(Kind.UNAVAILABLE, "down");
        flow.set("Max Retries", "0").run(numbered(1));
        source.refusal = new LookupException(Kind.REJECTED, "wrong password");

        await().pollInSameThread().until(() -> matched("{'id':1}").contains("wrong password"));
    }

    @Test
    void oneKeyThatTimesOutAmongAnswersIsNoOutage() {
        source.script = (key, stop) -> {
            if (key == 1) {
                await().until(() -> source.roundTrips.size() == 3);
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
                throw new LookupException(Kind.TIMEOUT, "slow");
            }
            await().until(() -> source.roundTrips.contains(List.of(1L)));
            return healthy.answer(key, stop);
        };
        flow.set("Batch Size", "1").set("Max Retries", "0").run(numbered(3));

        assertThat(matched("{'id':2}")).isEqualTo("{'id':2,'name':'Bo'}");
    }

    @Test
    void aTriggerEndsAfterTheCallsThatItCancelled() {
        CountDownLatch borrowed = new CountDownLatch(1);
        CountDownLatch givenBack = new CountDownLatch(1);
        source.script = (key, stop) -> {
            if (key == 2) {
                return healthy.answer(key, stop);
            }
            if (key == 1) {
                Uninterruptibles.awaitUninterruptibly(borrowed);
                throw LookupException.rejected("The query is wrong");
            }
            borrowed.countDown();
            try {
                return hang(stop);
            } finally {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
                givenBack.countDown();
            }
        };
        flow.set("Batch Size", "1").set("On Error", "Fail").run(numbered(3));

        assertThat(flow.errors()).contains("The query is wrong");
        assertThat(givenBack.getCount()).isZero();
    }

    private static Answer hang(Cancellation stop) throws LookupException {
        CountDownLatch cancelled = new CountDownLatch(1);
        try (Cancellation.Registration ignored = stop.onCancel(cancelled::countDown)) {
            Uninterruptibles.awaitUninterruptibly(cancelled);
        }
        throw new LookupException(Kind.TRANSIENT, "cancelled");
    }
}
