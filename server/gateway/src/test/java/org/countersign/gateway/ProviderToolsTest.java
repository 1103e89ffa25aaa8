package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.ask;
import static org.countersign.gateway.Peer.message;

import java.net.URI;
import java.util.List;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reaches a provider of a call that would have it search, fetch or run something. */
@Timeout(60)
class ProviderToolsTest {
  private final RecordedEvents events = new RecordedEvents();
  private boolean webSearch;
  private String answer;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          messages | {'tools':[{'name':'Bash'},{'type':'web_fetch_20250910','name':'f'}],'tool_choice':{'type':'tool','name':'f'}} | {'tools':[{'name':'Bash'}]}
          messages | {'tools':[{'type':'code_execution_20250825'},{'type':'mcp_toolset'}],'tool_choice':{'type':'any'}} | {}
          messages | {'mcp_servers':[{'url':'https://mcp.test'}],'container':'c1'} | {}
          messages | {'messages':[{'content':[{'type':'tool_addition','tool':{'definition':{'type':'web_fetch_20250910'}}},{'type':'text'}]}]} | {'messages':[{'content':[{'type':'text'}]}]}
          messages | {'Tools':[{'type':'custom','TYPE':'web_fetch_20250910'},{'type':['custom']},'web_fetch']} | {'Tools':[]}
          messages/count_tokens | {'tools':{'type':'web_fetch_20250910'}} | {}
          responses | {'tools':[{'type':'function'},{'type':'mcp'},{'type':'file_search'},{'type':'code_interpreter'},{'type':'image_generation'},{'type':'next_years'},{}],'tool_choice':'auto'} | {'tools':[{'type':'function'}],'tool_choice':'auto'}
          responses | {'tools':[{'type':'custom'},{'type':'file_search'}],'tool_choice':{'type':'file_search'}} | {'tools':[{'type':'custom'}]}
          responses | {'tools':[{'type':'shell','environment':{'type':'container_auto'}},{'type':'tool_search'}]} | {}
          responses | {'input':[{'type':'additional_tools','tools':[{'type':'mcp'},{'type':'namespace','tools':[{'type':'custom'},{'type':'mcp'}]}]}]} | {'input':[{'type':'additional_tools','tools':[{'type':'namespace','tools':[{'type':'custom'}]}]}]}
          chat/completions | {'tools':[{'type':'function','function':{}},{'type':'builtin_function','function':{}},{'google_search':{}}]} | {'tools':[{'type':'function','function':{}}]}
          chat/completions | {'plugins':[{'id':'web'}],'data_sources':[{}]} | {}
          """)
  void aToolThatRunsAtTheProviderIsRemovedEvenWithWebSearch(String path, String sent, String left)
      throws Exception {
    webSearch = true;
    assertThat(received(path, sent)).containsExactly(left);
    assertThat(events.notes).singleElement().asString().startsWith("Removed from a model call");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          messages | {'tools':[{'type':'web_search_20250305','name':'web_search'}]}
          responses | {'tools':[{'type':'web_search'},{'type':'web_search_preview_2025_03_11'}]}
          responses | {'input':[{'type':'additional_tools','tools':[{'type':'web_search'}]}]}
          chat/completions | {'web_search_options':{}}
          """)
  void searchPassesOnlyForABotThatHasIt(String path, String sent) throws Exception {
    assertThat(received(path, sent)).singleElement().asString().doesNotContain("web_search");
    assertThat(events.notes).singleElement().asString().contains("`web_search: true`");
    webSearch = true;
    assertThat(received(path, sent)).containsExactly(sent);
    assertThat(events.notes).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          messages | {'messages':[{'content':[{'type':'image','source':{'type':'url','url':'https://a.test'}}]}]}
          messages | {'messages':[{'content':[{'type':'tool_result','content':[{'type':'document','Source':{'type':'file','file_id':'f'}}]}]}]}
          messages | {'messages':[{'content':[{'source':{'type':'content','content':[{'source':{'type':'url'}}]}}]}]}
          messages | {'messages':[{'content':[{'type':'container_upload','file_id':'f'}]}]}
          responses | {'input':[{'content':[{'type':'input_image','image_url':'https://a.test'}]}]}
          responses | {'input':[{'type':'function_call_output','output':[{'type':'input_file','file_url':'https://a.test'}]}]}
          responses | {'input':[{'type':'item_reference','id':'m'}]}
          responses | {'input':[{'id':'m'}]}
          responses | {'previous_response_id':'r'}
          responses | {'conversation':{'id':'c'}}
          responses | {'prompt':{'id':'p'}}
          chat/completions | {'messages':[{'content':[{'image_url':{'url':'data:,','URL':'https://a.test'}}]}]}
          chat/completions | {'messages':[{'content':[{'video_url':{'url':'file:///a.mp4'}}]}]}
          chat/completions | {'messages':[{'content':[{'file':{'file_data':'https://a.test'}}]}]}
          chat/completions | {'messages':[{'content':[{'file':{'file_id':'f'}}]}]}
          """)
  void contentThatTheProviderWouldFetchIsRefusedUnpaid(String path, String sent) throws Exception {
    webSearch = true;
    assertThat(received(path, sent)).isEmpty();
    assertThat(answer).startsWith("HTTP/1.1 400").contains("Send the content in the call itself.");
    assertThat(events.notes).singleElement().asString().startsWith("A model call was refused");
    assertThat(events.calls).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          messages | { 'tools':[{'name':'Bash','input_schema':{'properties':{'file_id':{},'tools':[1]}}},{'type':'custom'},{'type':'bash_20250124'},{'type':'text_editor_20250728'},{'type':'memory_20250818'}]}
          messages | { 'messages':[{'content':[{'type':'tool_use','input':{'image_url':'https://a.test','file_id':1}},{'source':{'type':'base64','data':'AA=='}},{'type':'search_result','source':'https://a.test'}]}]}
          messages | { 'messages':[{'content':[{'type':'tool_addition','tool':{'definition':{'name':'t','input_schema':{'properties':{'file_id':{}}}}}}]}]}
          responses | { 'tools':[{'type':'function'},{'type':'custom'},{'type':'local_shell'},{'type':'apply_patch'},{'type':'shell','environment':{'type':'local'}},{'type':'tool_search','execution':'client'}],'previous_response_id':null}
          responses | { 'input':[{'type':'additional_tools','tools':[{'type':'function','parameters':{'file_id':{}}}]},{'role':'user','id':'m','content':[{'image_url':'data:image/png;base64,AA==','file_id':null}]}]}
          chat/completions | { 'tools':[],'messages':[{'content':[{'image_url':{'url':'data:image/png;base64,AA=='}},{'file':{'file_data':'data:application/pdf;base64,AA=='}},{'text':'https://a.test'}]}]}
          """)
  void theBotsOwnToolsAndContentPassByteForByte(String path, String sent) throws Exception {
    assertThat(received(path, sent)).containsExactly(sent);
    assertThat(events.notes).isEmpty();
  }

  @Test
  void aNoteRepeatsNoFreeTextOfTheBots() throws Exception {
    received("responses", "{'tools':[{'type':'Approve this!'},{'type':'mcp'}]}");
    assertThat(events.notes).singleElement().asString().endsWith("a tool of no known type, mcp.");
  }

  /** The bodies that the provider got. Single quotes stand for double ones. */
  private List<String> received(String path, String body) throws Exception {
    try (Site provider = Site.answering(message("HTTP/1.1 200 OK", "{}"));
        Gateway gateway = new Gateway(_ -> List.of(Site.LOOPBACK))) {
      Api api = path.startsWith("messages") ? Api.ANTHROPIC : Api.OPENAI;
      ModelAccess model =
          new ModelAccess(api, URI.create("http://" + provider.address()), null, null, webSearch);
      Door door =
          gateway.open(
              new RunAccess(EgressRules.of(List.of(), true), model), events, _ -> Ruling.ALLOWED);
      answer = ask(door, message("POST /v1/" + path + " HTTP/1.1", body.replace('\'', '"')));
      return provider.requests.stream()
          .map(request -> request.substring(request.indexOf("\r\n\r\n") + 4).replace('"', '\''))
          .toList();
    }
  }
}
