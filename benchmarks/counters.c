/* The two classic candidate counters, to measure the product's bitmaps against. Each counts
 * `n` sorted candidates of `k` items in sorted baskets that end in the number `ranks`. */
#include <stdlib.h>
#include <string.h>

enum { FAN_OUT = 256, LEAF_SIZE = 8 };

typedef struct {
    int first, end; /* its candidates, as places in `order` */
    int children;   /* the first of FAN_OUT nodes, or 0 for a leaf */
    int last_basket;
} HashNode;

typedef struct {
    int item, first_child, children, candidate;
} TrieNode;

static const int *candidates;
static int size, *counts, *order, *in_basket, made;
static HashNode *hash_nodes;
static TrieNode *trie_nodes;

static void split(int node, int depth) {
    int first = hash_nodes[node].first, end = hash_nodes[node].end;
    if (end - first <= LEAF_SIZE || depth == size) return;
    int children = hash_nodes[node].children = made, starts[FAN_OUT + 1] = {0};
    hash_nodes = realloc(hash_nodes, (made += FAN_OUT) * sizeof(HashNode));
    int *old = memcpy(malloc((end - first) * 4), order + first, (end - first) * 4);
    for (int i = 0; i < end - first; i++) starts[candidates[old[i] * size + depth] % FAN_OUT + 1]++;
    for (int slot = 0; slot < FAN_OUT; slot++) {
        starts[slot + 1] += starts[slot];
        hash_nodes[children + slot] = (HashNode){first + starts[slot], first + starts[slot], 0, 0};
    }
    for (int i = 0; i < end - first; i++)
        order[hash_nodes[children + candidates[old[i] * size + depth] % FAN_OUT].end++] = old[i];
    free(old);
    for (int slot = 0; slot < FAN_OUT; slot++) split(children + slot, depth + 1);
}

/* Agrawal and Srikant's subset function. */
static void subset(HashNode *node, int depth, const int *item, const int *end, int basket) {
    if (node->children) {
        for (; item + size - depth <= end; item++)
            subset(hash_nodes + node->children + *item % FAN_OUT, depth + 1, item + 1, end, basket);
    } else if (node->last_basket != basket) {
        node->last_basket = basket;
        for (int place = node->first; place < node->end; place++) {
            int held = 0;
            while (held < size && in_basket[candidates[order[place] * size + held]] == basket) held++;
            counts[order[place]] += held == size;
        }
    }
}

void by_hash_tree(const int *given, int n, int k, const int *items, int rows, int ranks, int *out) {
    candidates = given, size = k, counts = out, made = 1;
    order = malloc(n * 4), in_basket = calloc(ranks, 4), hash_nodes = malloc(sizeof(HashNode));
    for (int i = 0; i < n; i++) order[i] = i;
    hash_nodes[0] = (HashNode){0, n, 0, 0};
    split(0, 0);
    for (int first = 0, end = 0; first < rows; first = ++end) {
        for (; items[end] != ranks; end++) in_basket[items[end]] = first + 1;
        subset(hash_nodes, 0, items + first, items + end, first + 1);
    }
    free(order), free(in_basket), free(hash_nodes);
}

static void branch(int node, int depth, int first, int end) {
    trie_nodes[node].candidate = first;
    if (depth == size) return;
    int child = trie_nodes[node].first_child = made;
    for (int i = first; i < end; i++)
        if (i == first || candidates[i * size + depth] != trie_nodes[made - 1].item)
            trie_nodes[made++] = (TrieNode){candidates[i * size + depth], 0, 0, i};
    int last = made - 1;
    trie_nodes[node].children = made - child;
    for (; child <= last; child++)
        branch(child, depth + 1, trie_nodes[child].candidate,
               child < last ? trie_nodes[child + 1].candidate : end);
}

static void walk(const TrieNode *node, int depth, const int *item, const int *end) {
    if (depth == size) {
        counts[node->candidate]++;
        return;
    }
    const TrieNode *child = trie_nodes + node->first_child, *stop = child + node->children;
    for (; item + size - depth <= end && child < stop; item++) {
        for (int left = stop - child; left > 1; left -= left / 2)
            child += child[left / 2].item <= *item ? left / 2 : 0;
        if (child->item == *item) walk(child, depth + 1, item + 1, end);
    }
}

void by_trie(const int *given, int n, int k, const int *items, int rows, int ranks, int *out) {
    candidates = given, size = k, counts = out, made = 1;
    trie_nodes = calloc((size_t)n * k + 1, sizeof(TrieNode));
    branch(0, 0, 0, n);
    for (int first = 0, end = 0; first < rows; first = ++end) {
        while (items[end] != ranks) end++;
        walk(trie_nodes, 0, items + first, items + end);
    }
    free(trie_nodes);
}
