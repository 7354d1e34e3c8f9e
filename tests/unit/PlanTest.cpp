#include "plan/Plan.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

using namespace kerf;

namespace {

NodeId addFunction(Graph &graph, Cost cost, llvm::ArrayRef<NodeId> callees = {}) {
  graph.push_back({.weight = {cost, cost}, .isFunction = true, .required = true});
  graph.back().needs.assign(callees.begin(), callees.end());
  return graph.size() - 1;
}

NodeId addKernel(Graph &graph, Cost cost, llvm::ArrayRef<NodeId> callees = {}) {
  NodeId kernel = addFunction(graph, cost, callees);
  graph[kernel].isKernel = graph[kernel].pinned = true;
  return kernel;
}

/// Any shape: cycles, dead functions and pinned callees.
Graph randomGraph(std::mt19937 &random) {
  Graph graph;
  unsigned functions = 1 + random() % 30, kernels = random() % 20;
  auto callees = [&] {
    std::vector<NodeId> chosen(random() % 3);
    for (NodeId &callee : chosen)
      callee = random() % functions;
    return chosen;
  };
  for (unsigned count = 0; count < functions; ++count) {
    NodeId function = addFunction(graph, 1 + random() % 100, callees());
    graph[function].pinned = random() % 12 == 0;
  }
  for (unsigned count = 0; count < kernels; ++count)
    addKernel(graph, 1 + random() % 100, callees());
  return graph;
}

void expectValid(const Graph &graph, const Plan &plan, unsigned parts) {
  EXPECT_LE(plan.parts.size(), parts);
  EXPECT_LE(plan.lowerBound, plan.largestCost());
  std::vector<unsigned> copies(graph.size());
  for (const PlannedPart &part : plan.parts) {
    std::set<NodeId> nodes(part.nodes.begin(), part.nodes.end());
    Cost cost = 0;
    for (NodeId node : nodes) {
      ++copies[node];
      cost += graph[node].weight.cost;
      for (NodeId needed : graph[node].needs)
        EXPECT_TRUE(nodes.contains(needed));
    }
    EXPECT_FALSE(nodes.empty());
    EXPECT_EQ(part.weight.cost, cost);
  }
  for (auto [node, count] : llvm::zip_equal(graph, copies)) {
    EXPECT_GE(count, 1U);
    EXPECT_TRUE(count == 1 || !node.pinned);
  }
}

TEST(Plan, RandomGraphsGiveValidPlansAndBestBeatsSearch) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Graph graph = randomGraph(random), stricter = graph;
    for (Node &node : stricter)
      node.pinned |= seed % 2 && random() % 10 == 0;
    unsigned parts = 1 + random() % 8;

    Plan searched = planBySearch(stricter, parts, {}), best = planBest(graph, stricter, parts, {});
    expectValid(stricter, searched, parts);
    expectValid(graph, best, parts);
    EXPECT_LE(best.largestCost(), searched.largestCost());
  }
}

TEST(Plan, BestPutsKernelsWithTheCodeThatTheyShare) {
  Graph graph;
  NodeId helpers[] = {addFunction(graph, 1000), addFunction(graph, 1000)};
  for (unsigned kernel = 0; kernel < 8; ++kernel)
    addKernel(graph, 10, helpers[kernel / 2 % 2]);
  Plan plan = planBest(graph, graph, 2, {});
  EXPECT_EQ(plan.largestCost(), 1040);
  EXPECT_EQ(plan.scores(), (Scores{0.5, 1.0}));
}

TEST(Plan, RootsThatReachAPinnedNodeShareAPart) {
  Graph graph;
  NodeId pinned = addFunction(graph, 1);
  graph[pinned].pinned = true;
  NodeId middle = addFunction(graph, 1, pinned);
  std::vector<NodeId> joined = {addKernel(graph, 1, middle), addKernel(graph, 1, pinned)};
  addKernel(graph, 1);
  Clustering clustering = formClusters(graph, 4);
  ASSERT_EQ(clustering.clusters.size(), 2U);
  EXPECT_EQ(clustering.clusters[0].roots, joined);
  EXPECT_EQ(clustering.lowerBound, 4);
}

TEST(Plan, AnUncalledCycleGetsOneRoot) {
  Graph graph;
  addFunction(graph, 1);
  addFunction(graph, 1, {2, 0});
  addFunction(graph, 1, 1);
  std::vector<NodeId> roots = findRoots(graph, findComponents(graph));
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_NE(roots[0], 0U);
}

TEST(Plan, KernelsAlongOneLongChainAreBundled) {
  // Their closures add up to 200 million nodes.
  Graph graph;
  NodeId chain = addFunction(graph, 1);
  for (unsigned link = 0; link < 20'000; ++link) {
    chain = addFunction(graph, 1, chain);
    addKernel(graph, 1, chain);
  }
  EXPECT_LT(formClusters(graph, 4).clusters.size(), 1000U);
  Plan plan = planBest(graph, graph, 4, {});
  EXPECT_EQ(plan.parts.size(), 4U);
  expectValid(graph, plan, 4);
}

TEST(Plan, TheSearchStopsAtItsBudget) {
  Graph graph;
  NodeId common = addFunction(graph, 1);
  for (Cost kernel = 0; kernel < 200; ++kernel)
    addKernel(graph, 1, addFunction(graph, 100 + kernel, common));
  Plan plan = planBySearch(graph, 8, {.largeThreshold = 0.01F});
  EXPECT_TRUE(plan.ranOutOfBudget);
  expectValid(graph, plan, 8);
}

} // namespace
