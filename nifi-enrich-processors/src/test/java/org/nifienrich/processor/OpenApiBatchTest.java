package org.nifienrich.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

class OpenApiBatchTest extends OpenApiFixture {
    private static final String BY_QUERY =
            "query.ids={{$.id}};Batch Input=query.ids;Batch Key Field=id;Response Path=$.data;Result Fields=title";

    OpenApiBatchTest() {
        super("library.yaml");
        server.answer(call -> books(idsOf(call).stream().filter(id -> !id.endsWith("0")), "t"));
    }

    private static List<String> idsOf(WebServer.Call call) {
        return List.of(call.query("ids").getFirst().split(","));
    }

    private static WebReply books(Stream<String> ids, String title) {
        return json(ids.map(id -> "{'id':" + id + ",'title':'" + title + id + "'}")
                .collect(Collectors.joining(",", "{'data':[", "]}")));
    }

    @Test
    void keysTravelWithinMaxItems() {
        call("findBooks", BY_QUERY + ";Batch Size=1000");
        run(numbered(500));
        assertThat(records("matched")).hasSize(450).contains("{'id':499,'title':'t499'}");
        assertThat(records("unmatched")).hasSize(50);
        assertThat(server.calls()).extracting(call -> idsOf(call).size()).containsExactlyInAnyOrder(200, 200, 100);
    }

    @Test
    void keysTravelWithinASafeUrlLength() {
        call("findBooks", BY_QUERY + ";Batch Size=200");
        run(numbered(200).replace(":", ":1000000000000"));
        assertThat(records("matched")).hasSize(180);
        assertThat(server.calls()).hasSize(2).allMatch(call -> call.target().length() < 2000);
    }

    @Test
    void recordsWhoseOtherInputsDifferNeverShareARequest() {
        server.answer(call -> books(idsOf(call).stream(), call.query("lang").getFirst()));
        call("findBooks", BY_QUERY + ";query.lang={{$.lang}};Remove Fields=id,lang");
        run("{'id':1,'lang':'en'} {'id':1,'lang':'de'} {'id':'2','lang':'en'} {'id':null,'lang':'en'}");
        assertThat(records("matched")).containsExactly("{'title':'en1'}", "{'title':'de1'}", "{'title':'en2'}");
        assertThat(records("unmatched")).hasSize(1);
        assertThat(server.calls()).hasSize(2);
    }

    @Test
    void aRowThatEchoesNoKeyFailsTheUnansweredKeys() {
        server.answerInTurn(
                json("{'data':[{'id':'1.0','title':'a'},{'id':99},{'id':3,'pages':'many'},{'id':1,'title':'b'}]}"));
        call("findBooks", BY_QUERY);
        run(numbered(3));
        assertThat(records("matched")).containsExactly("{'id':1,'title':'a'}", "{'id':1,'title':'b'}");
        assertThat(records("failure")).hasSize(2);
        assertThat(flow.errors()).contains("99", "pages");
    }

    @ParameterizedTest
    @CsvSource({"400,failure", "404,unmatched"})
    void aStatusAboutOneKeyLeavesTheRestUnharmed(int status, String relationship) {
        server.answer(call -> idsOf(call).contains("3") ? WebReply.status(status) : books(idsOf(call).stream(), "t"));
        call("findBooks", BY_QUERY);
        run(numbered(8));
        assertThat(records("matched")).hasSize(7);
        assertThat(records(relationship)).containsExactly("{'id':3}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'has_more':%b", "'pagination':{'nextToken':'%s'}", "'@odata.nextLink':'%s'", "'other':0"})
    void aRowOnTheNextPageIsNotAMiss(String sign) {
        server.answer(call -> {
            boolean more = idsOf(call).size() > 3;
            String rows =
                    idsOf(call).stream().limit(3).map(id -> "{'id':" + id + "}").collect(Collectors.joining(","));
            WebReply page = json(
                    "{'data':[" + rows + "]," + sign.formatted(sign.contains("%b") ? more : more ? "x" : "") + "}");
            return more && !sign.contains("%") ? page.withHeader("Link", "</books?page=2>; rel=\"next\"") : page;
        });
        call("findBooks", BY_QUERY);
        run(numbered(12));
        assertThat(records("matched")).hasSize(12);
        assertThat(server.calls()).hasSize(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'total':%d", "'meta':{'total_count':%d}"})
    void aReplyThatCountsMoreRowsThanItHoldsGivesNoMiss(String count) {
        server.answer(call -> json(idsOf(call).stream()
                .limit(3)
                .map(id -> "{'id':" + id + "}")
                .collect(Collectors.joining(
                        ",", "{'data':[", "]," + count.formatted(idsOf(call).size()) + "}"))));
        call("findBooks", BY_QUERY);
        run(numbered(12));
        assertThat(records("matched")).hasSize(12);
        assertThat(server.calls()).hasSize(7);
    }

    @Test
    void aPagedPostFailsItsUnansweredKeys() {
        server.answerInTurn(json("{'rows':[{'id':1}],'next':2}"));
        call("findMany", "body={{$.id}};Batch Input=body;Batch Key Field=id;Response Path=$.rows");
        run(numbered(2));
        assertThat(onlyCall().body()).isEqualTo("[1,2]");
        assertThat(records("failure")).containsExactly("{'id':2}");
    }

    @Test
    void aListOfObjectsCarriesEachRecordsOwnValues() {
        server.answerInTurn(json("[{'book':2,'total':20},{'book':1,'total':5}]"));
        call(
                "order",
                "body.buyer.name=Ann;body.lines[].book={{$.id}};body.lines[].count={{$.n}};Batch Input=body.lines[].book;Batch Key Field=book;Result Fields=total");
        run("{'id':1} {'id':2,'n':4}");
        assertThat(onlyCall().body())
                .isEqualTo(quoted("{'buyer':{'name':'Ann'},'lines':[{'book':1},{'book':2,'count':4}]}"));
        assertThat(records("matched")).containsExactly("{'id':1,'total':5}", "{'id':2,'n':4,'total':20}");
    }

    @Test
    void aPostIsSentOnceForEachRecordEvenWhenItsReplyIsUseless() {
        server.answerInTurn(WebReply.text("oops"));
        call("findMany", "body={{$.id}};Batch Input=body;Batch Key Field=id");
        run("{'id':1} {'id':2} {'id':1} {'id':3}");
        assertThat(records("failure")).hasSize(4);
        assertThat(server.calls()).extracting(WebServer.Call::body).containsExactlyInAnyOrder("[1,2]", "[1,3]");
    }

    @Test
    void aStringParameterTakesKeysWithCommas() {
        server.answerInTurn(json("{'data':[]}"));
        call("findBooks", BY_QUERY.replace("query.ids", "query.q"));
        run(numbered(3));
        assertThat(onlyCall().target()).isEqualTo("/v1/books?q=1,2,3");
    }
}
